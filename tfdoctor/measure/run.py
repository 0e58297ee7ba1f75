"""One whole probe: starts the workers, trusts or distrusts the GPU, and takes the workloads in turn."""

import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Optional

from msgspec.structs import replace

from tfdoctor.collect.host.memory import read_memory
from tfdoctor.collect.host.power import can_read_watts, read_conditions
from tfdoctor.collect.live.calls import Lines
from tfdoctor.collect.live.session import Patient, Stopped
from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.workarounds import Workaround
from tfdoctor.measure.bench import Bench
from tfdoctor.measure.calls import Reading
from tfdoctor.measure.extras import add_watts, measure_mode, sustain
from tfdoctor.measure.memory import QUICK_WORKER_LIMIT, MemoryWatch, default_limit
from tfdoctor.measure.request import Request, affordable, search_seconds
from tfdoctor.measure.search import lines
from tfdoctor.measure.snippets import for_each_device, snippet
from tfdoctor.measure.sweep import Sweep
from tfdoctor.measure.trust import try_gpu
from tfdoctor.measure.workers import Workers, stop_of
from tfdoctor.measure.workloads import Workload
from tfdoctor.measure.yardstick import Yardstick
from tfdoctor.model.measurements import TOO_LONG, Device, Measurement, Placement, ProbeRun
from tfdoctor.model.program import ProgramRun
from tfdoctor.model.progress import Progress

_GRACE = 1.1


class Results(NamedTuple):
    run: ProbeRun
    measurements: tuple[Measurement, ...]
    placement: tuple[Placement, ...]
    unmet: list[str]
    """What was asked for and not measured, each as a phrase."""
    cannot_start: Optional[Stopped]
    paste: dict[Device, str]
    """The lines that choose each device as it was measured."""
    program: Optional[ProgramRun] = None
    read: Reading = Reading()


def run_probe(
    python: str,
    request: Request,
    progress: Progress,
    declared: Sequence[Workaround] = (),
    yardstick: Optional[Yardstick] = None,
) -> Results:
    """With a `yardstick`, this is one backend of several."""
    limit = request.memory_limit_bytes or default_limit(read_memory())
    memory = MemoryWatch(limit, QUICK_WORKER_LIMIT if request.quick else None)
    declared = declared if request.backend == "tensorflow" else ()
    with Workers(Patient(python, request.timeout, declared, progress), request.backend, memory) as workers:
        workers.program = request.program.options["path"] if request.program else ""
        probe = _Probe(workers, request, progress, yardstick)
        try:
            probe.run()
        except KeyboardInterrupt:
            probe.record = replace(probe.record, interrupted=True)
    return probe.results()


class _Probe:
    def __init__(self, workers: Workers, request: Request, progress: Progress, yardstick: Optional[Yardstick]) -> None:
        self._workers, self._request, self._progress, self._yardstick = workers, request, progress, yardstick
        self._started = time.monotonic()
        self._sweeps: list[Sweep] = []
        self._other_modes: list[Bench] = []
        self._untested: list[str] = []
        self._lines = Lines()
        self._cannot_start: Optional[Stopped] = None
        self.record = ProbeRun(
            backend=request.backend,
            quick=request.quick,
            budget_seconds=request.seconds,
            memory_limit_bytes=workers.memory.limit,
            before=read_conditions(),
        )

    def run(self) -> None:
        request = self._request
        try:
            self._start()
        except Stopped as stopped:
            self._cannot_start = stopped
            return
        if request.budget_seconds or not request.quick:  # --quick trains all three, however slow the machine
            self._workers.deadline = self._started + _GRACE * request.seconds
        while (waiting := self._waiting()) and (self._seconds_left() > 0 or not self._workers.deadline):
            self._take(waiting[0])
        if request.sustained_minutes:
            self._sustain(request.sustained_minutes)

    def _start(self) -> None:
        workers = self._workers
        self._progress(f"Importing {title(self._request.backend)}")
        found = workers.together(workers.start, ["gpu", "cpu"])["gpu"]
        self._lines = found.lines
        self.record = replace(self.record, versions=found.versions, gpu=found.gpu)
        if not found.gpu:
            workers.close("gpu")
        else:
            self._try_the_gpu()

    def _try_the_gpu(self) -> None:
        trust = try_gpu(self._workers, self.record.versions["keras"])
        cures = tuple(cure.id for cure in self._workers.cures)
        self._untested = trust.untested
        self.record = replace(
            self.record,
            canary_faults=trust.faults,
            workaround=next(iter(cures), None),
            workarounds=cures,
            uncured=tuple(self._workers.uncured),
        )

    def _seconds_left(self) -> float:
        return self._started + self._request.seconds - time.monotonic()

    def _waiting(self) -> list[Workload]:
        begun = {sweep.bench.workload.name for sweep in self._sweeps}
        required, optional = (
            [each for each in group if each.name not in begun]
            for group in (self._request.required, self._request.optional)
        )
        return affordable(required, optional, self._seconds_left(), self._pace())

    def _allowance(self, workload: Workload) -> float:
        left = self._seconds_left()
        seconds = search_seconds(workload, self._waiting(), left, self._pace()) / (1 + len(self._request.modes) / 2)
        return min(seconds, left) if self._workers.deadline else seconds

    def _pace(self) -> float:
        """From the heaviest workload so far: how long it took to set up, against the table's figure."""
        timed = [(s.bench.workload.seconds, s.bench.setup_seconds) for s in self._sweeps if s.bench.setup_seconds]
        expected, took = max(timed, default=(1.0, 1.0))
        return took / expected

    def _sweep(self, workload: Workload) -> Sweep:
        request, bench, gpu = self._request, Bench(self._workers, workload, self._progress), bool(self.record.gpu)
        if not self._yardstick:
            planned = lines(workload, quick=request.quick, batches=request.batches, image=request.image_size)
            return Sweep(bench, planned, gpu)
        # Or the memory of the last workload, or of the canaries, would count for this one.
        self._workers.close() if self._sweeps else self._workers.close("gpu")
        hold = partial(self._yardstick.hold, request.backend, self.record.versions["keras"])
        return Sweep(bench, self._yardstick.lines(workload, request), gpu, hold)

    def _take(self, workload: Workload) -> None:
        sweep = self._sweep(workload)
        self._sweeps.append(sweep)
        sweep.run(lambda: self._allowance(workload))
        if self._yardstick:
            self._yardstick.note(sweep.bench.measurements)
        elif best := sweep.best():
            self._add_extras(sweep, best)

    def _add_extras(self, sweep: Sweep, best: Measurement) -> None:
        request, workload = self._request, sweep.bench.workload
        if can_read_watts() and not sweep.stops and not request.quick:
            try:
                for device in sweep.devices:
                    if measurement := sweep.bench.measured.get((device, best.size)):
                        add_watts(sweep.bench, measurement)
            except Stopped as stopped:
                sweep.stops.append(stop_of(stopped, workload.name))
        for mode in request.modes:
            self._other_modes.append(Bench(self._workers, sweep.bench.workload, self._progress, mode, like=sweep.bench))
            measure_mode(sweep, self._other_modes[-1])

    def _sustain(self, minutes: float) -> None:
        """On the heaviest workload that was measured, which heats the machine most."""
        runs = [(best, sweep) for sweep in self._sweeps if (best := sweep.best())]
        if not runs:
            return
        best, sweep = max(runs, key=lambda run: run[0].step_ms / run[0].batch_size)
        self._workers.deadline = None
        self._workers.close()
        try:
            for record in sustain(Bench(self._workers, sweep.bench.workload, self._progress), best, minutes):
                self.record = replace(self.record, sustained=record)
        except Stopped as stopped:
            sweep.stops.append(stop_of(stopped, best.workload))

    def results(self) -> Results:
        workers = self._workers
        measured = [sweep for sweep in self._sweeps if sweep.bench.measured]
        placements = [sweep.placement() for sweep in measured]
        left_out = self._left_out()
        benches = [sweep.bench for sweep in measured] + self._other_modes
        return Results(
            replace(
                self.record,
                seconds=round(time.monotonic() - self._started, 1),
                workers=workers.memory.workers,
                after=read_conditions(),
                left_out=left_out,
                stops=tuple(stop for sweep in self._sweeps for stop in sweep.stops),
            ),
            tuple(m for bench in benches for m in sorted(bench.measurements, key=_order)),
            tuple(
                replace(each, code=snippet(each, self._lines, [*workers.patient.declared, *workers.cures]))
                for each in placements
            ),
            self._unmet(measured, left_out),
            self._cannot_start,
            for_each_device(self._lines, [*workers.patient.declared, *workers.cures]),
            read=next((sweep.bench.read for sweep in self._sweeps), Reading()),
        )

    def _unmet(self, measured: Sequence[Sweep], left_out: dict[str, str]) -> list[str]:
        request = self._request
        unmet = [f"{each.name} ({left_out[each.name]})" for each in request.required if each.name in left_out]
        unmet += [f"{s.bench.workload.name} at {size.label()}" for s in measured for size in s.missed]
        if request.sustained_minutes and not self.record.sustained:
            unmet.append("sustained speed")
        unmet += [f"the GPU's numbers for {name}" for name in self._untested]
        return unmet

    def _left_out(self) -> dict[str, str]:
        if self._cannot_start:
            return {}
        otherwise = "interrupted" if self.record.interrupted else TOO_LONG
        reasons = {workload.name: otherwise for workload in self._request.required + self._request.optional}
        for sweep in self._sweeps:
            name = sweep.bench.workload.name
            if sweep.bench.measured:
                del reasons[name]
            elif sweep.stops:
                reasons[name] = sweep.stops[-1].detail
            elif sweep.too_large:
                reasons[name] = sweep.too_large
        return reasons


def _order(measurement: Measurement) -> tuple[int, int, str]:
    return measurement.image_size or 0, measurement.batch_size, measurement.device
