"""The same workloads on PyTorch, in an environment that has no TensorFlow."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import tfdoctor_json
from tests.support.environments import Environment, cached, find_python
from tfdoctor.measure.workloads import WORKLOADS
from tfdoctor.supervise.worker import Worker


def torch_environment():
    def build(path):
        subprocess.run([find_python("3.11", "3.12", "3.13"), "-m", "venv", path], check=True)
        # pip, because its configuration is where a machine names a build of PyTorch that comes without CUDA.
        subprocess.run([path / "bin" / "python", "-m", "pip", "install", "-q", "torch==2.13.0", "keras"], check=True)

    return Environment(cached("torch-2.13", build))


@pytest.mark.full
def test_the_torch_backend_needs_no_tensorflow():
    python = torch_environment().python
    names = ("dense", "bert-reduced", "conv")
    workloads = [part for name in names for part in ("--workload", name)]
    result = tfdoctor_json("probe", "--python", python, "--backend", "torch", *workloads, "--batch", "2")
    assert result.code == 0
    assert set(result.json["probe"]["versions"]) == {"torch", "keras"}
    assert {m["workload"] for m in result.json["measurements"]} == set(names)
    for code in {each["code"] for each in result.json["placement"] if each["advice"] == "cpu"}:
        seen = "\nimport keras\nassert keras.ops.ones(1).device.type == 'cpu'"
        subprocess.run([python, "-c", code + seen], check=True)


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux for /proc and glibc")
def test_a_size_does_not_wait_for_a_larger_one_to_stop_faulting_its_memory_in():
    """Or its time would depend on the order of the search. A worker left to glibc faults some 2,000 pages a step."""
    with Worker(torch_environment().python, timeout=900, watch=(pids := set()).add) as worker:
        worker.call("bench.start", backend="torch", device="cpu")
        cnn = WORKLOADS["cnn"]
        worker.call("bench.load", network=cnn.network, options=cnn.options, optimizer="adam", mode="default")
        worker.call("bench.warm_up", batch_size=32, image_size=32)
        faults = []
        for _ in range(2):
            assert worker.call("bench.sample", steps=50, lead_in=False).ok
            faults.append(int(Path(f"/proc/{min(pids)}/stat").read_text().rpartition(")")[2].split()[7]))
    assert (faults[1] - faults[0]) / 50 < 300
