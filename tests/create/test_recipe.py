"""What `setup` would do on each kind of machine."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from tests.fix.helpers import plan_of
from tests.support.environments import uv
from tests.support.snapshots import mac
from tfdoctor.cli.app import build
from tfdoctor.commands.check import check_pins
from tfdoctor.commands.setup import make_order
from tfdoctor.create.means import Tools
from tfdoctor.create.recipe import GET_UV, activation, recipe_for
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.model.base import InputError, Unavailable
from tfdoctor.model.machine import Host, Platform
from tfdoctor.model.policy import Policy

APPLE = Host("darwin", "arm64", "15.6")
ROSETTA = Host("darwin", "arm64", "15.6", translated=True)
INTEL = Host("darwin", "x86_64", "14.7")
LINUX = Host("linux", "x86_64")
HOME = "/Users/ada"
FOLDER = f"{HOME}/my envs/ml"
MATRICES = load_matrices()
WITH_UV, WITH_CONDA, BARE = Tools(uv="uv"), Tools(conda="conda"), Tools()


@pytest.fixture(autouse=True)
def _own_keras_json(tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))


def recipe(
    host=APPLE, tools=WITH_UV, has=("3.13",), python=None, cpu_only=False, extras=(), backend="tensorflow", **policy
):
    order = make_order(FOLDER, python, cpu_only, extras, Policy(**policy), backend)
    return recipe_for(order, host, tools, {each: f"/py/{each}" for each in has}.get, MATRICES, HOME)


def packages(made):
    return [word for argv in made.install for word in argv[3:] if re.match(r"[a-z]", word) and word != "install"]


def python_of(made):
    return re.search(r"3\.\d+", " ".join(made.create))[0]


def recommended(arch, python):
    return list(MATRICES.recommended(Platform("darwin", arch, python)).requirements)


def test_with_only_python_3_13_uv_fetches_the_python_that_has_a_gpu():
    made = recipe()
    assert made.create[-2:] == ("cpython-3.12-macos-aarch64-none", FOLDER)
    assert packages(made) == recommended("arm64", "3.12")
    assert "tensorflow-metal" in packages(made)[1]
    assert "TURN_OFF_REMAPPER=1" in made.plan.steps[-1].text
    assert made.plan.steps[0].commands[0].endswith(" ~/'my envs/ml'")
    assert made.plan.trades == ()


def test_under_rosetta_uv_may_not_settle_for_a_universal_python():
    assert "only-managed" in recipe(ROSETTA).create


@pytest.mark.parametrize(
    ("tools", "has", "start"),
    [
        (WITH_UV, ("3.13", "3.11", "3.10"), "uv venv --no-project --seed --python /py/3.11"),
        (WITH_CONDA, ("3.10",), "/py/3.10 -m venv"),
        (BARE, ("3.9", "3.13"), "/py/3.9 -m venv"),
        (WITH_UV, ("3.9",), "uv venv --no-project --seed --python cpython-3.12"),
        (Tools("uv", "conda"), (), "uv venv"),
        (Tools(uv="/Users/ada/.local/bin/uv"), (), "/Users/ada/.local/bin/uv venv"),
    ],
)
def test_a_python_that_is_there_comes_before_a_download(tools, has, start):
    made = recipe(tools=tools, has=has)
    assert " ".join(made.create).startswith(start)
    assert made.install[0][0] == (tools.uv or f"{FOLDER}/bin/python")


def test_conda_makes_a_native_environment_that_stays_native():
    made = recipe(ROSETTA, WITH_CONDA)
    assert made.create[:4] == ("env", "CONDA_SUBDIR=osx-arm64", "conda", "create")
    assert [file[:2] for file in made.files] == [(f"{FOLDER}/.condarc", "subdir: osx-arm64")]
    assert packages(made) == recommended("arm64", "3.12")
    assert activation(made, FOLDER, "zsh", HOME).commands == ("conda activate ~/'my envs/ml'",)
    assert activation(recipe(), FOLDER, "fish", HOME).commands == ("source ~/'my envs/ml/bin/activate.fish'",)


def test_with_no_means_it_says_how_to_get_uv_and_what_the_python_at_hand_gives():
    made = recipe(tools=BARE)
    assert (made.create, [step.commands for step in made.plan.steps]) == ((), [(GET_UV,)])
    assert re.search("--python-version 3.13.*no GPU", made.plan.alternatives[0].text)


def test_a_named_python_with_no_plugin_is_made_and_its_cost_is_told():
    made = recipe(python="3.13")
    assert (python_of(made), packages(made)) == ("3.13", [*recommended("arm64", "3.13"), "numpy>=1.26,<2.6"])
    assert "Python 3.12 would give it" in made.plan.trades[0]


def test_cpu_only_takes_the_newest_tensorflow_and_the_python_at_hand():
    made = recipe(cpu_only=True)
    assert (python_of(made), packages(made), made.plan.trades) == (
        "3.13",
        [*recommended("arm64", "3.13"), "numpy>=1.26,<2.6"],
        (),
    )


def test_an_intel_mac_gets_the_plugin_only_if_asked():
    assert packages(recipe(INTEL)) == ["tensorflow==2.16.2"]
    assert "tensorflow-metal" in " ".join(packages(recipe(INTEL, extras=["tensorflow-metal"])))


@pytest.mark.parametrize("policy", [{}, {"require_gpu": True}, {"requires": ("tensorflow-metal",)}])
def test_linux_never_gets_apples_plugin(policy):
    made = recipe(LINUX, **policy)
    assert (python_of(made), packages(made)) == ("3.13", ["tensorflow", "numpy<2.6"])


def test_linux_takes_the_distribution_and_the_python_that_were_asked_for():
    made = recipe(LINUX, extras=["tensorflow-cpu==2.15.1"])
    assert (python_of(made), packages(made)) == ("3.11", ["tensorflow-cpu==2.15.1", "numpy<2"])


def test_the_projects_ranges_bind_but_install_nothing_more():
    made = recipe(requires=("tensorflow<2.16", "numpy<1.26", "strangers-package"))
    assert python_of(made) == "3.11"
    assert re.fullmatch(r"tensorflow\S*==2\.15\.\d tensorflow-metal==\S+ numpy\S*<1.26", " ".join(packages(made)))


def test_the_projects_python_binds():
    order = make_order(FOLDER, None, False, (), Policy(python="<3.11"))
    assert python_of(recipe_for(order, APPLE, WITH_UV, lambda _: None, MATRICES, HOME)) == "3.10"


def test_a_project_that_needs_a_newer_tensorflow_is_told_that_it_has_no_gpu():
    made = recipe(requires=("tensorflow>=2.20",))
    assert packages(made)[1:] == ["numpy>=1.26,<2.6"]
    assert made.plan.trades[0] == "It will not use the GPU."


def test_with_keeps_the_versions_of_an_old_environment():
    made = recipe(extras=["tensorflow-macos==2.13.0", "tensorflow-metal==1.0.1", "numpy<2", "Pandas"])
    assert (python_of(made), packages(made)) == (
        "3.11",
        ["tensorflow==2.13.0", "tensorflow-macos==2.13.0", "tensorflow-metal==1.0.1", "numpy<2", "pandas"],
    )


def test_a_range_for_keras_chooses_the_tensorflow():
    assert "2.15" in packages(recipe(extras=["keras<3"]))[0]


def test_a_companion_gets_the_range_of_its_tensorflow():
    assert re.search(r"tf-keras\S*2\.19", " ".join(packages(recipe(extras=["tf-keras"]))))


def test_another_backend_takes_the_python_at_hand_and_lasts():
    made = recipe(backend="torch", extras=["pandas"], requires=("keras<3.13", "tensorflow"))
    assert (python_of(made), packages(made)) == ("3.13", ["keras>=3.10,<3.13", "torch>=2.6", "pandas"])
    (file,) = made.files
    assert (file.path.startswith(f"{FOLDER}/lib/python3.13/"), 'KERAS_BACKEND="torch"' in file.line) == (True, True)
    assert python_of(recipe(INTEL, backend="torch")) == "3.12"


def test_jax_gets_its_plugin_only_when_a_gpu_is_demanded_on_a_mac():
    assert "CPU" in recipe(backend="jax").plan.trades[0]
    assert all("scipy>=1.9" in packages(recipe(host, backend="jax")) for host in (APPLE, LINUX))
    for asked in ({"require_gpu": True}, {"extras": ["jax-metal"]}):
        assert "jax-metal==0.1.1" in packages(recipe(backend="jax", **asked))
    assert "metal" not in " ".join(packages(recipe(LINUX, backend="jax", require_gpu=True)))


def test_keras_3_is_not_set_up_beside_a_tensorflow_that_forbids_it():
    assert "tensorflow>=2.15" in packages(recipe(backend="jax", extras=["tensorflow>=2.15"]))
    with pytest.raises(InputError, match=r"tensorflow==2\.15\.0"):
        recipe(backend="jax", extras=["tensorflow==2.15.0"])


def test_tensorflow_is_made_to_last_only_if_keras_json_names_another(tmp_path):
    assert recipe().files == ()
    (tmp_path / "keras.json").write_text('{"backend": "torch"}')
    assert 'KERAS_BACKEND="tensorflow"' in recipe().files[0].line


def printed_setups(plan):
    steps = (*plan.steps, *plan.alternatives)
    return [shlex.split(line)[2:] for step in steps for line in step.commands if line.startswith("tfdoctor setup")]


@pytest.mark.parametrize(
    ("snapshot", "installed"),
    [
        (mac({"pip": "25.0"}, python="3.13.1"), ["tensorflow==2.19.1 tensorflow-metal==1.2.0", "torch>=2.6"]),
        (
            mac({"tensorflow-macos": "2.13.0", "tensorflow-metal": "1.0.1"}, interpreter=Unavailable("it is gone")),
            ["tensorflow-macos==2.13.0 tensorflow-metal==1.0.1"],
        ),
    ],
)
def test_the_setup_that_a_plan_prints_installs_what_the_plan_says(snapshot, installed):
    command = typer.main.get_command(build(("setup", "diff"))).commands["setup"]
    for arguments, expected in zip(printed_setups(plan_of(snapshot)), installed):
        given = command.make_context("setup", arguments).params
        asked = {name: given[name] for name in ("cpu_only", "backend")}
        made = recipe(python=given["python_version"], extras=given["extras"] or (), **asked)
        assert expected in " ".join(packages(made))
    assert len(printed_setups(plan_of(snapshot))) == len(installed)


def test_a_pin_file_gets_pytorchs_lines():
    Path("requirements.txt").write_text("tensorflow==2.20.0\ntensorflow-metal==1.2.0\n")
    torch = check_pins("requirements.txt", Policy(), macos="14.7").plan.alternatives[-1]
    assert ("torch>=2.6,<2.15" in torch.pins, "KERAS_BACKEND=torch" in torch.text) == (True, True)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"backend": "mxnet"}, "not one of"),
        ({"backend": "jax", "cpu_only": True}, "does not bear"),
        ({"backend": "torch", "extras": ["keras<3"]}, "meets what is asked for"),
        ({"backend": "jax", "extras": ["jax-metal"], "host": LINUX}, "macOS only"),
        ({"extras": ["tf-nightly"]}, "name tensorflow or"),
        ({"python": "3.6"}, "or pass 3.12"),
        ({"python": "three"}, "not a version of Python"),
        ({"python": "3.13", "require_gpu": True}, "a GPU"),
        ({"extras": ["tensorflow>=2.20", "tensorflow-metal"]}, "meets what is asked for"),
        ({"extras": ["tensorflow-metal"], "host": LINUX}, "macOS only"),
        ({"extras": ["tensorflow-metal"], "cpu_only": True}, "leaves tensorflow-metal out"),
        ({"require_gpu": True, "cpu_only": True}, "--no-require-gpu"),
        *(({"extras": [text]}, "not a package's name") for text in ("-e .", "pins.txt", "a @ file:///a", "a[b]", "")),
    ],
)
def test_what_cannot_be_had_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        recipe(**asked)


@pytest.mark.full
@pytest.mark.parametrize(
    ("asked", "resolved"),
    [
        ({}, "tensorflow-metal=="),
        ({"extras": ["tensorflow<2.16", "pandas"]}, "tensorflow-metal=="),
        ({"host": INTEL}, "tensorflow==2.16.2"),
        ({"backend": "torch"}, "torch=="),
        ({"backend": "jax", "require_gpu": True}, "jax-metal=="),
    ],
)
def test_uv_resolves_the_plan_for_that_mac(asked, resolved, tmp_path):
    made, host = recipe(**asked), asked.get("host", APPLE)
    (tmp_path / "in.txt").write_text("\n".join(packages(made)))
    triple = f"{host.arch.replace('arm64', 'aarch64')}-apple-darwin"
    target = ("--python-platform", triple, "--python-version", python_of(made), "--only-binary", ":all:")
    assert resolved in uv("pip", "compile", *target, tmp_path / "in.txt", MACOSX_DEPLOYMENT_TARGET=host.macos)
