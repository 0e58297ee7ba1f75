"""What is said of Keras on PyTorch and JAX, for described Macs and for pin files."""

import re

import pytest
from msgspec.structs import replace
from packaging.requirements import Requirement

from tests.support.snapshots import changed, mac
from tfdoctor.cli.output import as_text
from tfdoctor.commands.check import check_pins, check_snapshot
from tfdoctor.commands.fix import plan_fix
from tfdoctor.commands.probe_missing import if_missing
from tfdoctor.model.backend import BackendChoice
from tfdoctor.model.findings import Area
from tfdoctor.model.policy import Policy
from tfdoctor.model.runtime import Canary, Failure, Runtime
from tfdoctor.render.formats import Format

GPU = Policy(require_gpu=True)
TRAINED = Runtime(imported=True, trained=True, keras="3.16.0")
ON_MPS = replace(TRAINED, gpus=("MPS",))
QR = "the initial weights of LSTM and GRU"


def torch(version="2.14.1", others=None, floatx="", **facts):
    versions = {"keras": "3.16.0", "torch": version, "pip": "25.0", **(others or {})}
    choice = BackendChoice("torch", "--backend names it", floatx=floatx)
    return mac({name: each for name, each in versions.items() if each}, backend=choice, **facts)


def jax(version="0.10.2", others=None, **facts):
    versions = {"keras": "3.16.0", "jax": version, "jaxlib": version, "pip": "25.0", **(others or {})}
    return mac(versions, backend=BackendChoice("jax", "--backend names it"), **facts)


def causes(report):
    assert not [skip for skip in report.skipped if "a bug" in skip.reason]
    return {f.id: f.severity.value for f in report.findings if f.severity != "info" and not f.caused_by}


def plan(report):
    return "\n".join(line for step in report.plan.steps for line in (*step.commands, *step.pins))


METAL = {"jax-metal": "0.1.1"}


@pytest.mark.parametrize(
    "snapshot",
    [
        torch(policy=GPU),
        torch(runtime=ON_MPS, policy=GPU),
        torch("2.15.0", macos="15.0"),
        torch("2.15.0", macos="14.7", runtime=ON_MPS),  # what is seen overrules what is read
        torch("2.11.0", variables={"PYTORCH_ENABLE_MPS_FALLBACK": "1"}),
        torch("2.11.0", runtime=replace(ON_MPS, canaries=(Canary(QR, "passed"),))),
        torch("2.2.2", {"keras": "3.11.3", "numpy": "1.26.4"}, arch="x86_64", runtime=TRAINED),
        torch(runtime=TRAINED, variables={"KERAS_TORCH_DEVICE": "cpu"}, floatx="float64"),
        jax(runtime=TRAINED),
        jax("0.6.0", {"keras": "3.9.2"}),
        jax("0.12.2", {"scipy": "1.18.1"}),
        jax("0.5.0", METAL, policy=GPU),
        jax("0.5.0", METAL, macos="14"),
        jax(others=METAL, variables={"JAX_PLATFORMS": "cpu"}),
        jax(others={"jax-mps": "0.9.0"}, policy=GPU),
    ],
)
def test_a_healthy_mac_gets_no_alarm(snapshot):
    report = check_snapshot(snapshot)
    assert (causes(report), report.exit_code) == ({}, 0)


@pytest.mark.parametrize(
    ("snapshot", "expected", "command"),
    [
        (torch(None, macos="14.7"), {"backend.missing": "error"}, "install 'torch>=2.6,<2.15'"),
        (torch("2.14.1", {"keras": None}), {"backend.missing": "error"}, "install 'keras>=3.10'"),
        (torch(None, python="3.13.1", arch="x86_64"), {"backend.missing": "error"}, "3.12 --backend torch"),
        (torch("2.14.1", {"keras": "2.15.0"}), {"backend.versions": "error"}, "install 'keras>=3.10'"),
        (torch("2.5.1", runtime=TRAINED, arch="x86_64"), {"backend.versions": "warning"}, "torch==2.2.2"),
        (torch("2.2.2", {"keras": "3.12.0"}, arch="x86_64"), {"backend.versions": "error"}, "'keras>=3.10,<3.12'"),
        (torch("2.2.2", {"keras": "3.10.0", "numpy": "2.1.3"}, arch="x86_64"), {"torch.numpy": "error"}, "'numpy<2'"),
        (torch("2.15.0", macos="14.7", runtime=TRAINED), {"torch.macos-too-old": "warning"}, "'torch>=2.6,<2.15'"),
        (torch("2.11.0"), {"torch.no-qr": "warning"}, "tfdoctor-mps-fallback.pth"),
        (torch(runtime=TRAINED), {"backend.no-gpu": "warning"}, ""),
        (torch(floatx="float64"), {"backend.float64": "error"}, ""),
        (torch(policy=GPU, variables={"KERAS_TORCH_DEVICE": "cpu"}), {"gpu.missing": "error"}, ""),
        (jax(others=METAL), {"jax.too-new-for-metal": "error"}, "'jax>=0.4.34,<0.5.1' jax-metal==0.1.1"),
        (jax(others=METAL, python="3.14.0"), {"jax.too-new-for-metal": "error"}, "uninstall --yes jax-metal"),
        (jax("0.5.0", METAL, macos="14.2"), {"jax.metal-mismatch": "warning"}, "uninstall --yes jax-metal"),
        (jax("0.4.35", {"jax-metal": "0.1.0"}), {"jax.metal-mismatch": "warning"}, ""),
        (jax("0.12.2"), {"backend.missing": "error"}, "install 'scipy>=1.9'"),
        (
            torch("2.15.0", {"torchvision": "0.29.2"}, macos="14.7"),
            {"torch.macos-too-old": "warning"},
            "'torch>=2.6,<2.15' torchvision",
        ),
        (jax("0.6.1", {"keras": "3.9.2"}), {"jax.keras-too-old": "error"}, "install 'keras>=3.10'"),
        (jax("0.4.28"), {"backend.versions": "error"}, "'jax>=0.4.30'"),
        (jax(policy=GPU), {"gpu.missing": "error"}, "jax-metal==0.1.1"),
        (
            jax(others={"jaxlib": "0.6.2"}, requires={"jax": ["jaxlib<=0.10.2,>=0.10.1"]}),
            {"backend.versions": "error"},
            "'jaxlib>=0.10.1,<=0.10.2'",
        ),
    ],
)
def test_each_fault_is_one_finding_with_its_command(snapshot, expected, command):
    report = check_snapshot(snapshot)
    assert causes(report) == expected
    assert command in plan(report)
    assert "tensorflow" not in plan(report).lower()


def test_a_required_gpu_that_an_old_macos_keeps_away_fails_the_check():
    report = check_snapshot(torch("2.15.0", macos="14.7", policy=GPU))
    assert (report.exit_code, list(causes(report))) == (1, ["torch.macos-too-old"])
    assert as_text(report, Format.TEXT, False, terminal=False).startswith("✗ 1 error and 1 warning.")


def test_cpu_only_removes_jax_metal_and_keeps_jax():
    (step,) = plan_fix(check_snapshot(jax(others=METAL)), cpu_only=True).plan.steps
    assert step.commands[0].endswith("uninstall --yes jax-metal")
    assert step.findings == ("jax.too-new-for-metal",)


def test_the_limits_of_mps_are_noted_only_where_it_is_used():
    (note,) = check_snapshot(torch(runtime=ON_MPS)).findings
    assert "float64" in note.summary and "PYTORCH_ENABLE_MPS_FALLBACK=1" in note.summary
    assert not check_snapshot(changed(torch(runtime=ON_MPS), "platform", system="linux")).findings


def test_a_failure_follows_from_the_versions_that_foretell_it():
    failure = Failure("raised", "XlaRuntimeError: UNIMPLEMENTED: default_memory_space", "running a first MatMul")
    runtime = Runtime(imported=True, keras="3.16.0", gpus=("Metal",), failures={"op": failure})
    assert causes(check_snapshot(jax(others=METAL, runtime=runtime))) == {"jax.too-new-for-metal": "error"}
    (alone,) = (f for f in check_snapshot(jax("0.5.0", METAL, runtime=runtime)).findings if f.severity == "error")
    assert (alone.id, "JAX_PLATFORMS=cpu" in alone.fix.text) == ("backend.fails", True)


def test_the_scipy_that_nothing_requires_is_installed():
    failure = Failure("raised", "ModuleNotFoundError: No module named 'scipy'", "importing Keras")
    assert plan(check_snapshot(jax("0.12.2", runtime=Runtime(failures={"import": failure})))).endswith("install scipy")


def test_an_abort_in_mps_is_not_blamed_on_tensorflows_plugin():
    log = "MPSNDArray.mm:88: failed assertion `[MPSNDArrayDescriptor sliceDimension:withSubrange:] error'"
    crash = Canary("pooling", "failed", failure=Failure("crashed", "killed by SIGABRT", "computing pooling", log))
    report = check_snapshot(
        torch(others={"keras": "3.12.0"}, runtime=replace(ON_MPS, keras="3.12.0", canaries=(crash,)))
    )
    assert causes(report) == {"gpu.op-fails": "error"}
    assert report.plan.steps[0].code.startswith('with keras.device("cpu")')  # this Keras has no KERAS_TORCH_DEVICE


def test_a_python_under_rosetta_is_replaced_by_one_with_the_same_backend():
    snapshot = changed(torch("2.2.2", {"keras": "3.10.0"}, arch="x86_64"), "host", arch="arm64")
    assert plan(check_snapshot(snapshot)).endswith("-torch-py3.11 --python-version 3.11 --backend torch")


@pytest.fixture
def pins(tmp_path):
    def judged(lines, policy=GPU, **options):
        (tmp_path / "requirements.txt").write_text("\n".join(lines.split() if isinstance(lines, str) else lines))
        return check_pins(str(tmp_path / "requirements.txt"), policy, **options)

    return judged


@pytest.mark.parametrize(
    ("lines", "options", "shown"),
    [
        ("keras torch", {}, "keras 3.16.0 (the newest in range), torch 2.16.0 (the newest in range)"),
        ("keras>=3 torch<2.15", {"macos": "14"}, "torch 2.14.1"),
        ("keras torch==99.0", {}, "torch 99.0"),
        ("keras torch nvidia-ml-py", {}, "torch 2.16.0"),
        ("keras==3.3.3 jax[cpu]==0.4.28 jax-metal==0.1.0", {}, "jaxlib 0.4.28"),
        ("keras jax==0.5.0 jax-metal", {}, "jax 0.5.0, jaxlib 0.5.0 (the newest in range), jax-metal 0.1.1"),
        ("keras jaxlib==0.4.38 jax-metal", {"python_version": "3.13"}, "jax 0.4.38"),
        ("tensorflow keras torch", {"backend": "torch"}, "Chosen because --backend names it"),
    ],
)
def test_a_sound_file_passes_with_a_gpu_required(pins, lines, options, shown):
    report = pins(lines, **options)
    assert (causes(report), report.exit_code) == ({}, 0)
    assert shown in report.overview[Area.BACKEND]


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        ("keras jax", {}, "gpu.missing"),
        ("keras jax-metal", {}, "jax.too-new-for-metal"),
        ("keras torch", {"macos": "14.7"}, "torch.macos-too-old"),
        ("keras torch>=2.3", {"arch": "x86_64"}, "install.no-wheel"),
        ("keras torch==2.14.1+cu130", {}, "install.no-wheel"),
        ("keras torch==2.4.1", {"python_version": "3.13"}, "install.no-wheel"),
        ("keras==3.16.0 torch==2.14.1", {"python_version": "3.10"}, "install.no-wheel"),
        ("keras jax[cuda12]", {"policy": Policy()}, "install.no-wheel"),
        ("keras==3.8.0 jax scipy", {"policy": Policy()}, "jax.keras-too-old"),
        ("keras==3.3.3 jax==0.4.28", {"policy": Policy()}, "backend.missing"),
        ("keras jax-metal", {"policy": Policy(), "python_version": "3.14"}, "jax.too-new-for-metal"),
        ("keras torch triton==3.1.0 nvidia-cublas-cu12==12.1.3.1", {}, "install.no-wheel"),
        ("keras jax==0.6.2 jaxlib==0.5.3", {"policy": Policy()}, "backend.versions"),
        ("keras torch", {"arch": "x86_64"}, "backend.versions"),
        ("keras<3.12 torch", {"arch": "x86_64"}, "pins.uncapped"),
        ("keras", {"backend": "torch"}, "backend.missing"),
    ],
)
def test_a_faulty_file_is_named_and_passes_once_its_plan_is_followed(pins, lines, options, cause):
    report = pins(lines, **options)
    assert cause in causes(report)
    replaced = [line for step in report.plan.steps for line in re.findall("`(.+?)`", step.text)]
    advised = [pin for step in report.plan.steps for pin in step.pins]
    mended = pins([*(line for line in lines.split() if line not in replaced), *advised], **options)
    assert (causes(mended), mended.exit_code) == ({}, 0)


@pytest.mark.parametrize(
    "lines", ["tensorflow keras torch", "tf-keras keras torch", "torch", "keras==2.15.0 torch", "keras"]
)
def test_other_files_are_still_tensorflows(pins, lines):
    assert pins(lines).snapshot.backend is None


@pytest.mark.parametrize(
    ("lines", "options", "on_the_mac"),
    [
        ("keras==3.6.0 torch==2.5.1+cu121 torchvision==0.20.1+cu121", {}, "torch==2.5.1 torchvision==0.20.1"),
        ("keras==3.6.0 torch==2.5.1 torchaudio==2.5.1+cpu", {}, "torchaudio==2.5.1"),
        ("keras torch==2.4.1+cu118", {}, "keras<3.16 torch==2.4.1"),
        ("keras torch==2.2.2 numpy==1.26.4", {}, "keras<3.12"),
        ("keras==3.16.0 torch==2.4.1+cu118 torchvision==0.19.1+cu118", {}, "torch>=2.6 torchvision"),
        ("keras torch==2.9.0 torchvision==0.24.0", {"macos": "13.6"}, "torch>=2.6,<2.9 torchvision"),
        ("keras==3.4.1 jax[cuda12]==0.4.30", {"policy": Policy()}, "jax==0.4.30"),
        ("keras==3.3.3 jax[cuda12]==0.4.28", {"policy": Policy()}, "jax==0.4.28 jaxlib==0.4.28"),
        ("keras jax[cuda12]", {"policy": Policy()}, "jax scipy>=1.9"),
        ("keras jax", {}, "jax-metal==0.1.1 jax>=0.4.34,<0.5.1 jaxlib>=0.4.34,<0.5.1"),
    ],
)
def test_a_plan_keeps_the_files_releases_if_it_can_and_leaves_none_behind(pins, lines, options, on_the_mac):
    advised = [pin.partition(";") for step in pins(lines, **options).plan.steps for pin in step.pins]
    assert sorted(pin for pin, _, marker in advised if "!=" not in marker) == on_the_mac.split()


def test_a_file_is_told_of_the_scipy_that_it_may_lack(pins):
    assert [(f.id, f.severity) for f in pins("keras jax", Policy()).findings] == [("backend.missing", "info")]
    assert not pins("keras jax scipy", Policy()).findings


def test_the_backend_that_is_asked_for_is_found_in_an_extra(tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[project]\ndependencies = ["keras"]\n[project.optional-dependencies]\ncuda = ["jax[cuda12]"]\ncpu = ["jax"]\n'
    )
    report = check_pins(str(tmp_path / "pyproject.toml"), Policy(), backend="jax")
    assert (causes(report), report.snapshot.pins.groups) == ({}, ("cpu",))


BARE = {"pip": "25.0"}
ON_KERAS_2 = {**BARE, "tensorflow": "2.15.0", "tensorflow-metal": "1.1.0", "keras": "2.15.0"}


@pytest.mark.parametrize("backend", ["torch", "jax"])
@pytest.mark.parametrize(
    ("snapshot", "in_place"),
    [
        (mac(), True),
        (mac(BARE), True),
        (mac(BARE, python="3.8.10"), False),
        (mac(ON_KERAS_2), False),
        (changed(mac(), "target", kind="system"), False),
        (changed(mac(BARE), "target", kind="conda", conda_base=True), False),
    ],
)
def test_the_table_and_fix_install_a_missing_backend_alike(snapshot, in_place, backend):
    listed = if_missing(backend, snapshot)
    planned = check_snapshot(replace(snapshot, backend=BackendChoice(backend, "--backend names it"))).plan
    (command,) = listed.commands
    assert command in planned.steps[-1].commands
    if in_place:
        assert f" '{backend}>=" in command and ("scipy" in command) == (backend == "jax")
    else:
        assert command.startswith("tfdoctor setup") and command.endswith(f"--backend {backend}")
        assert "Make a new environment" in listed.detail


def test_a_file_is_not_given_a_keras_that_its_tensorflow_forbids(pins):
    report = pins("tensorflow==2.15.0", backend="torch")
    (step,) = report.plan.steps
    assert not step.pins and "beside TensorFlow 2.15.0" in step.text


@pytest.mark.parametrize(("numpy", "moves"), [("numpy>=2.2", True), ("numpy>=2.0", False)])
def test_tensorflow_is_added_beside_jax_without_breaking_it(numpy, moves):
    versions = {**BARE, "keras": "3.16.0", "jax": "0.12.2", "jaxlib": "0.12.2", "numpy": "2.6.0"}
    listed = if_missing("tensorflow", mac(versions, python="3.12.3", requires={"jax": [numpy]}))
    assert (" jax jaxlib " in listed.commands[0], "JAX moves" in listed.detail) == (moves, moves)
    assert "does not meet" not in listed.detail


@pytest.mark.parametrize("tensorflow", ["", "tensorflow", "tensorflow-cpu"])
@pytest.mark.parametrize(("backend", "cuda"), [("jax", "jax[cuda12]"), ("torch", "torch==2.8.0+cu128")])
def test_linux_keeps_its_cuda_build_with_or_without_tensorflow(pins, tensorflow, backend, cuda):
    plan = pins(f"keras>=3 {tensorflow} {cuda}", Policy(), backend=backend).plan
    advised = [Requirement(pin) for step in plan.steps for pin in step.pins if pin.startswith(backend)]

    def taken(system, machine):
        there = {"sys_platform": system, "platform_machine": machine}
        return [str(each).partition(";")[0] for each in advised if each.marker.evaluate(there)]

    assert taken("linux", "x86_64") == [cuda]
    assert taken("darwin", "arm64") == [re.split(r"[+\[]", cuda)[0]]


def test_a_required_gpu_does_not_take_jax_below_the_files_range(pins):
    (step,) = pins("keras jax>=0.6 flax>=0.11").plan.steps
    assert not step.pins and "works with no jax>=0.6" in step.text


def test_a_missing_backend_names_the_one_that_is_there():
    (finding,) = check_snapshot(torch(None, {"jax": "0.10.2"})).findings
    assert "KERAS_BACKEND=jax" in finding.evidence["also"]
