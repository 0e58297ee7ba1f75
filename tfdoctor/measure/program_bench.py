"""The user's program, loaded in the workers: check its own step on its own batches, and time it."""

from typing import Optional

from msgspec.structs import replace

from tfdoctor.collect.live.calls import RunCanary
from tfdoctor.collect.live.session import Stopped
from tfdoctor.measure.agreement import compare, compare_allowing_for, difference
from tfdoctor.measure.bench import Bench
from tfdoctor.measure.program_calls import Aftermath, FirstStep, Observe, Observed, Start, Started, Steps
from tfdoctor.measure.workers import Workers, stop_of
from tfdoctor.measure.workloads import Workload
from tfdoctor.model.measurements import FAILURES, Device, GpuCheck, Mode, Size
from tfdoctor.model.progress import Progress

_BATCHES = 2
_DIFFERS = 0.01
_LAST_WORDS = 6


class ProgramBench(Bench):
    def __init__(self, workers: Workers, workload: Workload, progress: Progress, ledger: str) -> None:
        super().__init__(workers, workload, progress)
        self.started: dict[Device, Started] = {}
        self._ledger = ledger
        self._draws: tuple[str, ...] = ()
        self._first_ms: dict[Device, float] = {}
        self._on_cpu: dict[Observe, Observed] = {}

    def load(self, device: Device) -> None:
        """Run the program in a new worker. Only the budget limits how long it may load."""
        self.say("running it until its work starts")
        self.workers.close(device)
        self._first_ms.pop(device, None)
        if device == "gpu":
            self._on_cpu.clear()
        session, options = self.workers.session(device), self.workload.options
        setup = tuple(each.setup for each in session.under)
        start = Start(options["path"], options["arguments"], device, setup, self._ledger, options.get("shared", ""))
        try:
            self.started[device] = session.ask(start, float("inf"))
        except Stopped as stopped:
            if not stopped.outcome.fatal:
                self.started[device] = session.ask(Aftermath())
            raise

    def check(self, graph: bool = False) -> GpuCheck:
        """A mismatch must show on a second batch too, and be far beyond what rounding does on the CPU."""
        self.say("checking the GPU against the CPU")
        mode: Mode = "mixed-float16" if self.started["gpu"].half else "default"
        for batch in range(_BATCHES):
            cpu, gpu = (
                self._observed(Observe(batch, "cpu", graph=graph)),
                self._observed(Observe(batch, "gpu", graph=graph)),
            )
            cpu = replace(cpu, values={part: each for part, each in cpu.values.items() if part in gpu.values})
            if not cpu.values:
                return GpuCheck("unproven", "its step gives no numbers that can be compared")
            if (found := compare(cpu, gpu, mode)).result != "wrong":
                return found
        return compare_allowing_for(self._observed(Observe(batch, "shaken", graph=graph)), cpu, gpu, mode)

    def _observed(self, call: Observe) -> Observed:
        if call.on == "gpu":
            seen = self.workers.ask("gpu", call)
            self._draws = seen.draws
            return seen
        if call not in self._on_cpu:
            self._on_cpu[call] = self.workers.ask("gpu", call)
        return self._on_cpu[call]

    def first_difference(self) -> str:
        """A run of its own, as a graph that gives up each layer's output is not quite the program's."""
        self.say("finding the first layer that differs")
        cpu, gpu = self._observed(Observe(0, "cpu", True)), self._observed(Observe(0, "gpu", True))
        if layer := _first(cpu, gpu, "layers"):
            return f"layer {layer}"
        return f"the gradient of {weight}" if (weight := _first(cpu, gpu, "gradients")) else ""

    def random_faults(self) -> dict[str, str]:
        """The check held the random numbers still, so the canaries answer for the kinds that the step draws."""
        verdicts = {name: self.workers.ask("gpu", RunCanary(name)) for name in self._draws}
        return {name: found.detail for name, found in verdicts.items() if found.verdict == "wrong"}

    def warm_up(self, device: Device, size: Optional[Size] = None) -> float:
        if device not in self._first_ms:
            self._first_ms[device] = self.workers.ask(device, FirstStep()).step_ms
        return self._first_ms[device]

    def turn(self, device: Device, steps: int, lead_in: bool) -> float:
        return self.workers.ask(device, Steps(steps, lead_in)).step_ms


def crash_of(stopped: Stopped) -> str:
    """The program's traceback, or the last words of a worker that died while it ran the program."""
    outcome, stop = stopped.outcome, stop_of(stopped)
    if stop.cause not in FAILURES:
        return ""
    if outcome.error.startswith("Crashed: SystemExit"):  # it has said why, before the worker's own traceback
        said = outcome.output.rpartition("Traceback (most recent call last)")[0].splitlines()[-_LAST_WORDS:]
        return "\n".join([*said, outcome.error.removeprefix("Crashed: ")])
    if outcome.error.startswith("Crashed: "):
        return outcome.error.removeprefix("Crashed: ")
    return f"{stopped.failure().log}\n{stop.detail}"


def _first(cpu: Observed, gpu: Observed, part: str) -> str:
    """A part's tensors are in the order in which they were computed."""
    seen = dict(zip(enumerate(gpu.names.get(part, ())), gpu.values.get(part, ())))
    for key, expected in zip(enumerate(cpu.names.get(part, ())), cpu.values.get(part, ())):
        if key in seen and (difference([expected], [seen[key]]) or 0) > _DIFFERS:
            return key[1]
    return ""
