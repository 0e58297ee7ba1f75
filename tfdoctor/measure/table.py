"""Probes several backends on the same work. They run one after the other, as their workers would not fit together."""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Optional, Union

from msgspec.structs import replace

from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.workarounds import Workaround
from tfdoctor.measure.program_run import run_program
from tfdoctor.measure.recommendation import recommend
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results, run_probe
from tfdoctor.measure.sweep import Unusable
from tfdoctor.measure.yardstick import Yardstick
from tfdoctor.model.measurements import Backend, Device, Placement
from tfdoctor.model.progress import Progress
from tfdoctor.model.table import Recommendation, Row, Verdict

_CHOOSE = 'import os\nos.environ["KERAS_BACKEND"] = "{}"  # before importing Keras\n'


class Tabled(NamedTuple):
    outcomes: dict[Backend, Union[Results, Unusable]]
    """Ctrl-C leaves the later backends out."""
    rows: tuple[Row, ...]
    recommendation: Optional[Recommendation]


def run_table(
    python: str, request: Request, backends: Sequence[Backend], progress: Progress, declared: Sequence[Workaround]
) -> Tabled:
    """A budget that was given is shared out. Otherwise each backend has the usual one."""
    yardstick, began = Yardstick(), time.monotonic()
    outcomes: dict[Backend, Union[Results, Unusable]] = {}
    with tempfile.TemporaryDirectory(prefix="tfdoctor-") as folder:
        request = _with_files(request, os.path.realpath(folder))
        for done, backend in enumerate(backends):
            left = request.budget_seconds and max(request.budget_seconds + began - time.monotonic(), 1)
            own = replace(request, backend=backend, budget_seconds=left and left / (len(backends) - done))
            try:
                outcomes[backend] = results = _run(python, own, _naming(backend, progress), declared, yardstick)
            except Unusable as unusable:
                outcomes[backend] = unusable
                continue
            if results.run.interrupted:
                break
    ran = {backend: each for backend, each in outcomes.items() if isinstance(each, Results)}
    rows = tuple(row for results in ran.values() for row in _rows(results, yardstick))
    if chosen := recommend(rows):
        code = ran[chosen.backend].paste[chosen.device]
        if "KERAS_BACKEND" not in code:
            code = _CHOOSE.format(chosen.backend) + code.removeprefix("import os\n")
        chosen = replace(chosen, code=code)
    return Tabled(outcomes, rows, chosen)


def _naming(backend: Backend, progress: Progress) -> Progress:
    return lambda activity: progress(f"{title(backend)}: {activity}")


def _with_files(request: Request, folder: str) -> Request:
    """Those that all the runs of a program share."""
    if not request.program:
        return request
    files = {name: os.path.join(folder, name) for name in ("ledger", "shared")}
    for path in files.values():
        Path(path).touch()
    return replace(request, program=replace(request.program, options={**request.program.options, **files}))


def _run(
    python: str, request: Request, progress: Progress, declared: Sequence[Workaround], yardstick: Yardstick
) -> Results:
    if request.program and request.backend == "tensorflow":
        return run_program(python, request, request.program, progress, yardstick)
    workloads = (replace(request.program, network="program"),) if request.program else request.required
    return run_probe(python, replace(request, workloads=workloads), progress, declared, yardstick)


def _rows(results: Results, yardstick: Yardstick) -> Iterator[Row]:
    run = results.run
    devices: list[Device] = ["cpu", "gpu"] if run.gpu else ["cpu"]
    placements = {each.workload: each for each in results.placement}
    for name in dict.fromkeys([*placements, *(stop.workload for stop in run.stops)]):
        on_cpu = yardstick.verdict(run.backend, name)
        for device in devices:
            verdict = on_cpu if device == "cpu" else _of_gpu(placements.get(name), on_cpu, bool(run.workarounds))
            yield from _with_times(Row(name, run.backend, device, *verdict), results)


def _with_times(row: Row, results: Results) -> Iterator[Row]:
    """Once for each size, and once more if it failed."""
    ours = row.workload, row.device
    timed = [each for each in results.measurements if (each.workload, each.device) == ours]
    yield from (replace(row, measurement=each) for each in timed)
    if stops := [stop for stop in results.run.stops if (stop.workload, stop.device) == ours and stop.cause != "budget"]:
        yield replace(row, verdict="failed", detail=stops[0].detail)
    elif not timed and row.verdict in ("wrong", "failed"):
        yield row


def _of_gpu(placement: Optional[Placement], on_cpu: tuple[Verdict, str], cured: bool) -> tuple[Verdict, str]:
    if not placement or not (check := placement.check):
        return "unproven", ""
    if check.result != "right":
        return "wrong" if check.result == "fell-back" else check.result, check.detail
    if on_cpu[0] == "differs":
        return on_cpu
    partly = check.gpu_share is not None and check.gpu_share < 1
    return "cured" if cured else "right", "part of it runs on the CPU" * partly
