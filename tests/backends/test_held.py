"""What a file leaves open of a backend is held back by its other lines, as an installer would hold it."""

import re

import pytest

from tests.support.environments import uv
from tfdoctor.commands.check import check_pins
from tfdoctor.model.policy import Policy

METAL = "tensorflow==2.16.2 tensorflow-metal keras"
FILES = [
    ("keras jax-metal numpy==1.24.3", "jax==0.4.38", []),
    ("keras jax-metal ml-dtypes==0.2.0", "jaxlib==0.4.34", []),
    ("keras==3.8.0 jax-metal numpy==1.23.5", "jax-metal==0.1.0", []),
    ("keras==3.8.0 jax==0.4.28 jaxlib==0.4.28 jax-metal", "jax-metal==0.1.0", []),
    ("keras jax-metal numpy<2", "jax==0.7.1", ["jax.too-new-for-metal"]),
    ("keras==3.8.0 jax scipy==1.11.4", "jax==0.6.1", ["jax.keras-too-old"]),
    ("tensorflow==2.18.0 keras==3.8.0 jax", "jax==0.5.3", []),
    (f"{METAL} jax-metal", "jax==0.4.34", []),
    ("keras torch torchvision==0.16.1 numpy<2", "torch==2.1.1", ["backend.versions"]),
    ("keras torch torchaudio==2.4.0", "torch==2.4.0", ["backend.versions"]),
    ("keras torch torchvision<0.23", "torch==2.7.1", []),
]


def judged(folder, lines, require_gpu=False):
    (folder / "requirements.txt").write_text("\n".join(lines.split()))
    backend, policy = "torch" if "torch" in lines else "jax", Policy(require_gpu=require_gpu)
    return check_pins(str(folder / "requirements.txt"), policy, backend=backend, python_version="3.11")


def resolved(folder, lines):
    (folder / "in.txt").write_text("\n".join(lines))
    target = ["--python-platform", "aarch64-apple-darwin", "--python-version", "3.11"]
    said = uv("pip", "compile", *target, folder / "in.txt", MACOSX_DEPLOYMENT_TARGET="15.0")
    return re.findall(r"(?m)^\S+==\S+", said)


@pytest.mark.parametrize(("lines", "taken", "errors"), FILES)
def test_the_release_that_is_judged_is_the_one_that_the_other_lines_allow(tmp_path, lines, taken, errors):
    report = judged(tmp_path, lines)
    assert taken in [f"{pin.name}=={pin.version}" for pin in report.snapshot.pins.stack]
    assert [finding.id for finding in report.findings if finding.severity == "error"] == errors


@pytest.mark.full
@pytest.mark.parametrize(("lines", "taken"), [each[:2] for each in FILES])
def test_uv_takes_the_same(tmp_path, lines, taken):
    assert taken in resolved(tmp_path, lines.split())


@pytest.mark.full
@pytest.mark.parametrize(("lines", "taken"), [(METAL, "jax==0.4.34"), ("keras", "jax==0.5.0")])
def test_the_plugin_is_added_with_a_jax_that_the_file_can_have(tmp_path, lines, taken):
    advised = [pin for step in judged(tmp_path, lines, require_gpu=True).plan.steps for pin in step.pins]
    assert {taken, "jax-metal==0.1.1"} < set(resolved(tmp_path, [*lines.split(), *advised]))
