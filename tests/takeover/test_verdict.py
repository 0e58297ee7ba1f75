"""A program that fails on the GPU is reported once, under its cause."""

import pytest
from msgspec.structs import replace

from tests.support.snapshots import mac
from tfdoctor.commands.probe_verdict import judge
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results
from tfdoctor.model.measurements import Measurement, ProbeRun, Stop
from tfdoctor.model.policy import Policy
from tfdoctor.model.program import ProgramRun

NO_KERNEL = (
    "NotFoundError: No registered 'Expm1' OpKernel for 'GPU' devices compatible with node {{node dense/Expm1}}\n"
    "\t [[{{node dense/Expm1}}]] [Op:__inference_predict_function_99]"
)


@pytest.mark.parametrize(
    ("crash", "devices", "ignore", "causes"),
    [
        (NO_KERNEL, ["gpu"], (), ["gpu.missing-kernel"]),
        (NO_KERNEL, ["gpu"], ("gpu.missing-kernel",), ["probe.failed"]),
        (NO_KERNEL, ["cpu", "gpu"], (), ["probe.failed", "gpu.missing-kernel"]),
        ("ValueError: of the program's own", ["gpu"], (), ["probe.failed"]),
    ],
)
def test_a_failure_follows_the_error_that_explains_all_of_it(crash, devices, ignore, causes):
    run = ProbeRun(stops=tuple(Stop("a.py", device, "error", crash) for device in devices))
    timed = (Measurement("a.py", "cpu", 32, 1.0),)
    results = Results(run, timed, (), [], None, {}, ProgramRun("a.py", "fit", crash=crash))
    report = judge(replace(mac(), policy=Policy(ignore=ignore)), Request(), results)
    assert "probe.failed" in [finding.id for finding in report.findings]
    assert [finding.id for finding in report.findings if not finding.caused_by] == causes
