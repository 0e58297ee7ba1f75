"""`check` on real Keras with JAX and with PyTorch, and no TensorFlow. The GPUs are staged: none of this is a Mac's."""

from pathlib import Path

import pytest

import tfdoctor as api
from tests.support.cli import tfdoctor_json
from tests.support.environments import EVERY_OTHER_BACKEND, backend_environment

STAGED = str(Path(__file__).parent / "staged")
RELU = "MatMul + bias + ReLU"


def run(command, environment, stage, *options, **variables):
    variables = {"KERAS_BACKEND": stage.split()[0], "STAGE": stage, "PYTHONPATH": STAGED, **variables}
    return tfdoctor_json(command, "--python", environment.python, *options, env=variables)


def verdicts(result):
    return {canary["name"]: canary["verdict"] for canary in result.json["snapshot"]["runtime"]["canaries"]}


@pytest.mark.parametrize("backend", EVERY_OTHER_BACKEND)
def test_a_cpu_install_is_healthy_and_leaves_nothing_behind(backend, tmp_path):
    result = run("check", backend_environment(backend), backend, "--strict", HOME=str(tmp_path), TMPDIR=str(tmp_path))
    assert (result.code, result.ids(), result.json["skipped"]) == (0, [], [])
    assert result.json["overview"]["backend"].endswith(f"Chosen because KERAS_BACKEND is {backend}")
    assert result.json["snapshot"]["runtime"]["trained"]
    assert verdicts(result)[RELU] == "passed"
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "report.json").write_text(result.out)
    assert tfdoctor_json("check", "--from", tmp_path / "report.json", "--require-gpu").causes == ["gpu.missing"]


@pytest.mark.parametrize("backend", EVERY_OTHER_BACKEND)
def test_a_wrong_kernel_on_the_cpu_is_caught_through_the_python_api(backend, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", STAGED)
    monkeypatch.setenv("STAGE", f"{backend} wrong")
    (found,) = api.check(python=backend_environment(backend).python, backend=backend).findings
    assert found.id == "numbers.wrong"
    assert found.summary.startswith(f"The CPU computes wrong numbers for {RELU}")


@pytest.mark.parametrize(
    ("backend", "variable", "value"),
    [
        ("jax", "JAX_PLATFORMS", "cuda"),
        pytest.param("jax", "JAX_PLATFORMS", "METAL", marks=pytest.mark.full),
        pytest.param("torch", "KERAS_TORCH_DEVICE", "cuda", marks=pytest.mark.full),
    ],
)
def test_a_variable_that_names_an_absent_device_is_to_be_unset(backend, variable, value):
    result = run("check", backend_environment(backend), backend, **{variable: value})
    assert (result.code, result.causes) == (1, ["backend.fails"])
    assert result.finding("backend.fails")["fix"]["text"].startswith(f"Run `unset {variable}`")


@pytest.mark.full
@pytest.mark.parametrize(("backend", "hiding"), [("jax", "JAX_PLATFORMS"), ("torch", "KERAS_TORCH_DEVICE")])
def test_a_wrong_kernel_on_the_gpu_is_caught_and_the_rest_pass(backend, hiding):
    result = run("check", backend_environment(backend), f"{backend} gpu wrong", "--require-gpu")
    assert (result.code, result.causes) == (1, ["numbers.wrong"])
    assert f"export {hiding}=cpu" in result.finding("numbers.wrong")["fix"]["text"]
    faulty = {name for name, verdict in verdicts(result).items() if verdict != "passed"}
    assert {RELU, "activations and softmax"} <= faulty <= {RELU, "activations and softmax", "cross-entropy"}
    assert len(verdicts(result)) > 20


@pytest.mark.full
def test_an_op_that_the_gpu_lacks_is_cured_by_the_fallback_for_good(tmp_path):
    environment = backend_environment("torch").clone(tmp_path / "venv")
    result = run("fix", environment, "torch gpu no-qr", "--apply", "--yes")
    assert (result.code, result.json["plan"]["attempt"]["outcome"]) == (0, "healed")
    assert "PYTORCH_ENABLE_MPS_FALLBACK" in (environment.site / "tfdoctor-mps-fallback.pth").read_text()
    assert set(verdicts(result).values()) == {"passed"}


@pytest.mark.full
def test_a_tensorflow_that_its_plugin_breaks_is_found_beside_a_backend_that_trains(tmp_path):
    environment = backend_environment("jax").clone(tmp_path / "venv")
    for name, version in (("tensorflow", "2.20.0"), ("tensorflow_metal", "1.2.0")):
        (environment.site / f"{name}-{version}.dist-info").mkdir()
        (environment.site / f"{name}-{version}.dist-info/METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    (environment.site / "tensorflow").mkdir()
    (environment.site / "tensorflow/__init__.py").write_text(
        "raise OSError('tensorflow-plugins/libmetal_plugin.dylib')"
    )
    result = run("check", environment, "jax")
    assert (result.json["snapshot"]["runtime"]["trained"], result.causes) == (True, ["backend.broken-tensorflow"])
    (command,) = result.finding("backend.broken-tensorflow")["fix"]["commands"]
    assert " uninstall " in command and command.endswith("tensorflow-metal")


@pytest.mark.full
def test_probe_gives_no_advice_for_a_gpu_that_fails_the_same_canaries():
    options = ["--backend", "torch", "--workload", "dense", "--batch", "8", "--no-save"]
    result = run("probe", backend_environment("torch"), "torch gpu wrong", *options)
    assert RELU in result.json["probe"]["uncured"]
    assert result.code == 1
