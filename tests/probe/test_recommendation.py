"""From the rows of a table of backends to one recommendation, and how that reads."""

import msgspec
import pytest

from tfdoctor.commands.probe_request import make_request
from tfdoctor.measure.calls import Reading
from tfdoctor.measure.caveats import qualified
from tfdoctor.measure.recommendation import recommend
from tfdoctor.model.base import InputError
from tfdoctor.model.measurements import Measurement, ProbeRun, Stop
from tfdoctor.model.report import Report, Status
from tfdoctor.model.table import BackendTable, Entrant, Row
from tfdoctor.render.formats import Format, render

STEADY = (0.99, 1, 1.01, 1, 1)


def row(where, ms, verdict="right", workload="dense", noise=STEADY):
    backend, device = where.split()
    timed = ms and Measurement(workload, device, 32, ms, tuple(ms * each for each in noise), peak_memory_bytes=10**9)
    return Row(workload, backend, device, verdict, measurement=timed)


def chosen(*rows):
    found = recommend(rows)
    return f"{found.backend} {found.device}", found.reason


def test_a_clear_gain_is_a_reason_to_leave():
    where, reason = chosen(row("tensorflow cpu", 30), row("tensorflow gpu", 20, "cured"), row("torch gpu", 8))
    assert where == "torch gpu"
    assert reason == "Move to PyTorch on the GPU. It is 2.5× as fast as TensorFlow on the GPU, its best."


@pytest.mark.parametrize(
    ("rival", "words"),
    [(row("jax cpu", 18), "about as fast"), (row("jax cpu", 13, noise=(0.5, 1, 2, 0.7, 1.8)), "too noisy")],
)
def test_a_small_or_doubtful_gain_is_not(rival, words):
    where, reason = chosen(row("tensorflow gpu", 20), rival)
    assert where == "tensorflow gpu"
    assert reason.startswith("Stay with") and words in reason


@pytest.mark.parametrize("verdict", ["wrong", "differs", "unproven", "failed"])
def test_speed_never_makes_up_for_numbers(verdict):
    where, reason = chosen(row("tensorflow cpu", 30, "reference"), row("torch gpu", 1, verdict))
    assert where == "tensorflow cpu"
    assert "PyTorch on the GPU is faster for dense, but" in reason


def test_a_cpu_that_cannot_be_compared_is_advised_with_that_said():
    where, reason = chosen(row("tensorflow cpu", 30, "reference"), row("jax cpu", 1, "unproven"))
    assert where == "jax cpu"
    assert reason.endswith("Its numbers could not be compared with another backend's.")


def test_being_wrong_on_one_workload_rules_a_device_out():
    rows = [row("tensorflow gpu", 1), row("tensorflow gpu", None, "wrong", "lstm")]
    assert chosen(*rows, row("jax cpu", 9), row("jax cpu", 9, workload="lstm"))[0] == "jax cpu"


def test_a_workload_that_the_budget_cut_counts_for_nobody():
    rows = [row("tensorflow cpu", 10), row("tensorflow cpu", 900, workload="resnet50"), row("torch cpu", 30)]
    assert chosen(*rows)[0] == "tensorflow cpu"


def test_a_workload_that_goes_the_other_way_is_named():
    small = [row("jax cpu", 1), row("torch gpu", 3)]
    where, reason = chosen(*small, row("jax cpu", 900, workload="resnet50"), row("torch gpu", 50, workload="resnet50"))
    assert where == "torch gpu"
    assert "For dense at batch 32, JAX on the CPU is 3.0× as fast" in reason


def test_nothing_sound_is_no_recommendation():
    assert recommend([row("torch gpu", None, "wrong")]) is None


@pytest.mark.parametrize(
    ("timed", "words"),
    [
        ([], "- Nothing was compared: only TensorFlow was timed. The time ran out before PyTorch and JAX could"),
        (
            ["torch"],
            "✓ Stay with TensorFlow on the CPU. PyTorch on the CPU is about as fast. The time ran out before JAX",
        ),
    ],
)
def test_a_backend_that_the_budget_cut_has_not_lost(timed, words):
    late = ProbeRun(stops=(Stop("dense", "cpu", "budget", "the time budget ran out"),))
    rows = tuple(row(f"{name} cpu", 10) for name in ["tensorflow", *timed])
    entrants = [Entrant(each.backend, "measured") for each in rows]
    entrants += [Entrant(name, "unmeasured", run=late) for name in ("torch", "jax") if name not in timed]
    table = qualified(BackendTable(tuple(entrants), rows, recommend(rows)), {"tensorflow": Reading()})
    assert bool(table.recommendation) == bool(timed)
    shown = render(Report(command="probe", status=Status.OK, table=table), Format.TEXT)
    assert " ".join(shown.split()).startswith(words)


def test_the_table_has_the_fastest_first_and_opens_again():
    rows = (row("tensorflow cpu", 30, "reference"), row("tensorflow gpu", None, "wrong"), row("jax cpu", 8))
    missing = Entrant("torch", "missing", "not installed.", ("pip install torch",))
    report = Report(command="probe", status=Status.OK, table=BackendTable((missing,), rows, recommend(rows)))
    stored = msgspec.json.decode(render(report, Format.JSON), type=Report)
    lines = [line.split() for line in render(stored, Format.TEXT).splitlines()]
    assert lines[0][1:4] == ["Move", "to", "JAX"]
    lines = lines[2:]
    assert lines[1][:6] == ["dense", "32", "JAX", "CPU", "yes", "8"] and lines[1][-2:] == ["1.0", "GB"]
    assert (lines[2][:3], lines[3]) == (["TensorFlow", "CPU", "reference"], ["TensorFlow", "GPU", "NO"])
    assert ["pip", "install", "torch"] in lines


@pytest.mark.parametrize(
    ("given", "one", "several"),
    [
        ([], "tensorflow", ()),
        (["jax", "JAX"], "jax", ()),
        (["jax", "tensorflow"], "tensorflow", ("tensorflow", "jax")),
        (["torch", "all"], "tensorflow", ("tensorflow", "torch", "jax")),
    ],
)
def test_only_several_backends_make_a_table(given, one, several):
    request = make_request(backends=given)
    assert (request.backend, request.backends) == (one, several)


def test_what_is_for_one_backend_is_refused_with_several():
    with pytest.raises(InputError, match="--compare is for one --backend"):
        make_request(backends=["all"], compare=["eager"])
