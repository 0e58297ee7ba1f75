"""One probe of the user's program: is it right on the GPU, which device is faster, and why is it slow?"""

import math
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Optional

from msgspec.structs import replace

from tfdoctor.collect.host.memory import read_memory
from tfdoctor.collect.host.power import read_conditions
from tfdoctor.collect.live.calls import Lines
from tfdoctor.collect.live.session import Patient, Stopped
from tfdoctor.knowledge.workarounds import candidates
from tfdoctor.logs.exceptions import last_words
from tfdoctor.measure.epochs import mean_step_ms, predict, steadied, wording
from tfdoctor.measure.memory import MemoryWatch, default_limit
from tfdoctor.measure.placement import advise
from tfdoctor.measure.program_bench import ProgramBench, crash_of
from tfdoctor.measure.program_calls import Count, Flow, Pass, Reference, SetVariables, Started, Variation, Variations
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results
from tfdoctor.measure.sampling import Rounds
from tfdoctor.measure.snippets import for_each_device, snippet
from tfdoctor.measure.workers import Workers, stop_of
from tfdoctor.measure.workloads import Workload
from tfdoctor.measure.yardstick import SEEDS, Yardstick
from tfdoctor.model.measurements import FAILURES, Device, GpuCheck, Placement, ProbeRun, Size, Stop
from tfdoctor.model.program import INPUT_BOUND, Goal, ProgramRun, Speedup
from tfdoctor.model.progress import Progress

_GLANCE, _LOOK = 0.4, 2.5
"""Seconds for a pass: enough to see whether the input keeps up, and enough for tf.data to tune itself if not."""
_COUNTING = 5.0
_SAMPLING_SHARE = 0.3
_SAMPLING_ROUNDS = Rounds(4, 8)
_WORTH_A_REMEDY = 0.25
_SHORT_STEP_MS = 25.0
_HELPS = 1.25


def run_program(
    python: str, request: Request, workload: Workload, progress: Progress, yardstick: Optional[Yardstick] = None
) -> Results:
    """No workaround is taken as declared: the program's own lines are run."""
    patient = Patient(python, request.timeout, (), progress)
    memory = MemoryWatch(request.memory_limit_bytes or default_limit(read_memory()))
    with Workers(patient, None, memory) as workers, tempfile.NamedTemporaryFile(prefix="tfdoctor-") as ledger:
        shared = workload.options.get("ledger") or os.path.realpath(ledger.name)
        probe = _Probe(ProgramBench(workers, workload, progress, shared), request.seconds, yardstick)
        try:
            probe.run()
        except KeyboardInterrupt:
            probe.record = replace(probe.record, interrupted=True)
    return probe.results()


@contextmanager
def _unless_it_raises() -> Iterator[None]:
    """For what the answers can do without. Only the loss of the worker ends its device's part."""
    try:
        yield
    except Stopped as stopped:
        if stopped.outcome.fatal:
            raise


class _Probe:
    def __init__(self, bench: ProgramBench, seconds: float, yardstick: Optional[Yardstick]) -> None:
        self._yardstick = yardstick
        self._bench, self._workers, self._began = bench, bench.workers, time.monotonic()
        self._workers.deadline = self._deadline = self._began + seconds
        self._devices: list[Device] = []
        """Those that have taken a step, and can take more."""
        self._check: Optional[GpuCheck] = None
        self._stopped: dict[Device, Stopped] = {}
        self._flows: dict[Device, Flow] = {}
        self._steps: Optional[int] = None
        """As counted. Zero if that took too long."""
        self._program = ProgramRun(bench.workload.name)
        self.record = ProbeRun(
            budget_seconds=seconds, memory_limit_bytes=self._workers.memory.limit, before=read_conditions()
        )

    def run(self) -> None:
        with ThreadPoolExecutor(1) as pool:  # nothing is timed yet
            try:
                other = pool.submit(self._prepare, "cpu")
                self._prepare("gpu")
                other.result()
            except BaseException:
                self._workers.deadline = 0.0
                raise
        self._devices.sort()
        for step in (self._time_steps, self._time_epochs, self._try_changes):
            with self._noting_stops():
                if self._devices:
                    step()

    @contextmanager
    def _noting_stops(self) -> Iterator[None]:
        try:
            yield
        except Stopped as stopped:
            self._stopped.setdefault(stopped.device, stopped)
            self._devices = [each for each in self._devices if each != stopped.device]
            self._workers.close(stopped.device)

    def _prepare(self, device: Device) -> None:
        with self._noting_stops():
            self._bench.load(device)
            started = self._bench.started[device]
            if self._yardstick and device == "cpu" and started.kind in ("fit", "predict"):
                with _unless_it_raises():
                    numbers = self._workers.ask("cpu", Reference(self._bench.workload.options["path"], SEEDS))
                    self._yardstick.begin(self._bench.workload.name, "tensorflow", started.versions["keras"], numbers)
            if started.works and (device == "cpu" or (started.gpu and self._gpu_is_usable())):
                self._bench.warm_up(device)
                self._devices.append(device)
            else:
                self._workers.close(device)

    def _gpu_is_usable(self) -> bool:
        self._check = self._checked()
        if self._check.result == "wrong":
            self._program = replace(self._program, fault=self._check.detail)
            with _unless_it_raises():
                self._program = replace(self._program, first_difference=self._bench.first_difference())
            self._cure()
        if self._check.result == "wrong":
            return False
        with _unless_it_raises():
            self._program = replace(self._program, random_faults=self._bench.random_faults())
        return True

    def _checked(self, graph: bool = False) -> GpuCheck:
        """The check traces the step in a way of its own. If only that fails, the program may still run."""
        try:
            return self._bench.check(graph)
        except Stopped as stopped:
            if stopped.outcome.fatal:
                raise
            return GpuCheck("unproven", f"its step raised {stopped.failure(log=False).error}")

    def _cure(self) -> None:
        """The first workaround under which the program's own batches come out right."""
        workers, bench = self._workers, self._bench
        known = candidates(bench.started["gpu"].versions.get("keras", "0"))
        cures = [each for each in known if each.keeps_gpu and not each.only_for]
        # A variable may act at once, which saves loading the program again.
        at_once = [(each, False) for each in cures[:1] if not each.setup]
        for cure, restart in at_once + [(each, True) for each in cures]:
            workers.cures = [cure]
            if restart:
                bench.load("gpu")
            else:
                workers.ask("gpu", SetVariables(cure.variables))
            if bench.started["gpu"].works and (check := self._checked()).result == "right":
                self._check, self.record = check, replace(self.record, workaround=cure.id, workarounds=(cure.id,))
                return
        workers.cures = []

    def _time_steps(self) -> None:
        size = Size(self._bench.started[self._devices[0]].batch_size)
        seconds = _SAMPLING_SHARE * (self._deadline - time.monotonic())
        try:
            self._bench.measure(size, self._devices, seconds, _SAMPLING_ROUNDS)
        finally:
            advised = self._placement().default
            self._program = replace(self._program, device="cpu" if advised == "cpu" else self._devices[-1])

    def _bare_ms(self, device: Device) -> float:
        return next((m.step_ms for m in self._bench.measurements if m.device == device), 0.0)

    def _pass(self, device: Device, what: str, seconds: float, number: int = 0) -> Optional[Flow]:
        """Only the budget limits how long the input may take."""
        session = self._workers.session(device)
        flow = session.ask(Pass(what, number, seconds), math.inf)
        if not flow or flow.steps or what == "validation" or self._bench.started[device].input != "tf.data":
            return flow
        if self._steps is None:
            self._steps = session.ask(Count(_COUNTING), math.inf) or 0
        larger = number / self._bench.started[device].batch_size if what == "batch-size" else 1
        return replace(flow, steps=math.ceil(self._steps / larger) or None)

    def _time_epochs(self) -> None:
        alone = None
        for device in self._devices:
            bare_ms = self._bare_ms(device)
            self._bench.say(f"timing an epoch on the {device.upper()}")
            if not bare_ms or not (fed := self._pass(device, "", _GLANCE)):
                continue
            if fed.traces:
                self._program = replace(self._program, retraces=(fed.traces, fed.seen))
            if self._bench.started[device].input:
                alone = alone or self._pass(device, "input", _GLANCE / 2)
                if predict(device, bare_ms, fed, alone, None).waiting >= _WORTH_A_REMEDY:
                    longer = self._pass(device, "", _LOOK) or fed
                    fed = replace(longer, first_ms=min(fed.first_ms, longer.first_ms))
                steady = steadied(fed, bare_ms, alone) if self._bench.started[device].one_shape else fed
                epoch = predict(device, bare_ms, steady, alone, self._pass(device, "validation", _GLANCE / 2))
                self._program = replace(self._program, epochs=(*self._program.epochs, epoch))
            self._flows[device] = fed

    def _goals(self, device: Device) -> list[Goal]:
        started, waiting = self._bench.started[device], epoch.waiting if (epoch := self._program.epoch) else 0
        slowed = started.eager or self._program.retraces or (waiting >= INPUT_BOUND and started.input != "arrays")
        wanted: dict[Goal, object] = {
            "input": waiting >= _WORTH_A_REMEDY,
            "retracing": self._program.retraces,
            "eager": started.eager and self.record.workaround != "eager",
            "overhead": not slowed and self._bare_ms(device) < _SHORT_STEP_MS,
        }
        return [goal for goal, holds in wanted.items() if holds]

    def _try_changes(self) -> None:
        """Each against the better of two passes without it, so that one slow spell makes no remedy."""
        device = self._program.device
        if not device or device not in self._devices or device not in self._flows:
            return
        bare_ms = self._bare_ms(device)
        for goal in self._goals(device):
            seconds = _LOOK if goal == "input" else _GLANCE
            variations = self._workers.ask(device, Variations(goal, self._workers.memory.limit / 4))
            again = self._pass(device, "", min(seconds, 2 * _GLANCE)) if variations else None
            usual_ms = min(mean_step_ms(flow, bare_ms) for flow in (self._flows[device], again) if flow)
            for each in variations:
                with _unless_it_raises():
                    self._try(device, goal, each, seconds, usual_ms)

    def _try(self, device: Device, goal: Goal, change: Variation, seconds: float, usual_ms: float) -> None:
        self._bench.say(f"trying {change.name}")
        if change.name == "graph" and device == "gpu" and self._checked(graph=True).result == "wrong":
            self._bench.notes.append("In a graph the GPU's numbers would be wrong, so it had better stay eager.")
        elif flow := self._pass(device, change.name, seconds, change.number):
            started = self._bench.started[device]
            larger = change.number / started.batch_size if change.name == "batch-size" else 1
            gain = round(larger * usual_ms / mean_step_ms(flow, larger * self._bare_ms(device)), 2)
            words = wording(change, started.where, started.variable)
            speedup = Speedup(change.name, goal, device, gain, gain >= _HELPS, *words)
            self._program = replace(self._program, speedups=(*self._program.speedups, speedup))

    def _crash(self, device: Device) -> str:
        return crash_of(self._stopped[device]) if device in self._stopped else ""

    @property
    def _lines(self) -> Lines:
        return next((each.lines for each in self._bench.started.values() if each.works), Lines())

    def _placement(self) -> Placement:
        bench, check = self._bench, self._check
        if (crash := self._crash("gpu")) and not (check and check.result == "wrong") and not self._bare_ms("gpu"):
            check = GpuCheck("failed", f"it failed: {last_words(crash)}")
        elif not check and "gpu" in self._stopped:
            check = GpuCheck("unproven", "the probe ended before the check")
        placement = advise(bench.workload, bench.measurements, check)
        code = snippet(placement, self._lines) if check and placement.default == "cpu" else ""
        return replace(placement, code=code, notes=tuple(bench.notes))

    def _is_a_failure(self, stop: Stop) -> bool:
        """Of a device, and not of the program itself, which may fail anywhere or insist on a GPU."""
        return bool(self._bench.measured and (stop.device == "gpu" or self._bare_ms("cpu")))

    def _stops(self, crashes: dict[str, str]) -> tuple[Stop, ...]:
        stops = [stop_of(each, self._bench.workload.name) for each in self._stopped.values()]
        stops = [replace(each, detail=last_words(crashes[each.device] or each.detail)) for each in stops]
        return tuple(stop for stop in stops if stop.cause not in FAILURES or self._is_a_failure(stop))

    def _last_line(self) -> str:
        """At which the program was ended while it loaded."""
        stages = (each.outcome.stage for each in self._stopped.values() if ", line " in each.outcome.stage)
        return next(stages, "").removeprefix("running ")

    def _add_notes(self, crash_on_cpu: str, hidden: bool) -> None:
        if crash_on_cpu and self._bench.measured and not self._bare_ms("cpu"):
            self._bench.notes.append(f"With the GPU hidden it failed: {last_words(crash_on_cpu)}")
        if hidden:
            self._bench.notes.append("The program hides the GPU.")

    def results(self) -> Results:
        bench, runs = self._bench, [each for each in self._bench.started.values() if each.kind != "no-gpu"]
        started = max(runs, key=lambda run: (run.works, run.kind == "crash"), default=Started("nothing"))
        crashes = {"cpu": self._crash("cpu"), "gpu": self._crash("gpu")}
        on_gpu = bench.started.get("gpu", Started("nothing"))
        self._add_notes(crashes["cpu"], on_gpu.hidden)
        crash = crashes["gpu"] if bench.measured else crashes["cpu"] or crashes["gpu"]
        program = replace(
            self._program,
            reached="nothing" if started.kind == "no-gpu" else started.kind,
            where=started.where or self._last_line(),
            input=started.input,
            skipped=started.skipped,
            made=tuple(sorted({path for run in runs for path in run.made})),
            crash=crash.strip(),
            eager=(bench.started.get("cpu") or started).eager,
            xla=started.xla,
            fills_cache=started.first_epoch,
        )
        record = replace(
            self.record,
            versions=started.versions if bench.measured else {},
            gpu=on_gpu.gpu,
            seconds=round(time.monotonic() - self._began, 1),
            workers=self._workers.memory.workers,
            after=read_conditions(),
            stops=self._stops(crashes),
        )
        placed = (self._placement(),) if bench.measured or self._check else ()
        return Results(
            record,
            tuple(bench.measurements),
            placed,
            [],
            None,
            for_each_device(self._lines, self._workers.cures),
            program,
        )
