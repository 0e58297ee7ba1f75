"""When a program's failure on one backend of a table is held against it."""

import pytest

from tests.models.tracing import LINUX
from tfdoctor.commands import probe_table
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results
from tfdoctor.measure.workloads import Workload
from tfdoctor.model.measurements import ProbeRun, Stop
from tfdoctor.model.program import ProgramRun
from tfdoctor.model.progress import silent
from tfdoctor.model.table import Row

PROGRAM = Workload(
    name="a.py", title="a.py", network="program", options={}, batches=(1, 1), fixed_mb=0, example_mb=0, seconds=0
)
CRASHED = Results(ProbeRun(), (), (), [], None, {}, ProgramRun("a.py", "crash", crash="TypeError: not a JAX value"))
AT_THE_STEP = (Row("a.py", "tensorflow", "gpu", "failed"),)


@pytest.mark.parametrize(
    ("jax_stop", "rows", "errors"),
    [
        ("budget", (), []),
        ("Ctrl-C", (), []),
        ("budget", AT_THE_STEP, []),
        ("memory", (), ["program.crashed"]),
        ("memory", AT_THE_STEP, ["probe.failed"]),
    ],
)
def test_not_before_the_others_have_had_their_time(monkeypatch, jax_stop, rows, errors):
    stops = () if jax_stop == "Ctrl-C" else (Stop("a.py", "cpu", jax_stop, "stopped"),)
    stopped = Results(ProbeRun(backend="jax", stops=stops, interrupted=not stops), (), (), [], None, {})
    monkeypatch.setattr(probe_table, "if_missing", lambda *_: None)
    monkeypatch.setattr(probe_table, "run_table", lambda *_: ({"tensorflow": CRASHED, "jax": stopped}, rows, None))
    report = probe_table.probe_table(LINUX, "python", Request(program=PROGRAM, backends=("tensorflow", "jax")), silent)
    assert [finding.id for finding in report.findings if finding.severity.value == "error"] == errors
    unjudged = "TensorFlow was not measured: TypeError: not a JAX value" in [skip.reason for skip in report.skipped]
    assert unjudged == (not errors)
