"""The one driver of workers: it imports TensorFlow in one, makes typed calls, and starts another when one dies."""

from collections.abc import Sequence
from typing import Optional

import msgspec

from tfdoctor.collect.live.calls import Found, Import, StartBackend
from tfdoctor.knowledge.workarounds import Workaround, in_order, variables_of
from tfdoctor.logs.exceptions import message_of
from tfdoctor.model.measurements import Backend, Device
from tfdoctor.model.progress import Progress, silent
from tfdoctor.model.runtime import Failure
from tfdoctor.model.step import Outcome
from tfdoctor.privacy.shorten import ending
from tfdoctor.supervise.call import Call, Result
from tfdoctor.supervise.worker import DEFAULT_TIMEOUT, Watch, Worker

_LOG_KEPT = 8000
_ERROR_KEPT = 300


class Stopped(Exception):
    """A call into a worker did not return."""

    def __init__(self, device: Device, outcome: Outcome) -> None:
        super().__init__(outcome.error)
        self.device, self.outcome = device, outcome

    def failure(self, *, log: bool = True) -> Failure:
        """What is worth storing of it."""
        outcome = self.outcome
        lines = dict.fromkeys(line.rstrip() for line in outcome.output.splitlines() if log and line.strip(" ^~"))
        return Failure(
            status="raised" if outcome.status == "raised" else "hung" if outcome.status == "hung" else "crashed",
            error=message_of(outcome.error, _ERROR_KEPT),
            stage=outcome.stage,
            log=ending("\n".join(lines), _LOG_KEPT),
        )


class Patient:
    """The Python under examination, and how long to wait for it."""

    def __init__(
        self,
        python: str,
        timeout: float = DEFAULT_TIMEOUT,
        declared: Sequence[Workaround] = (),
        progress: Progress = silent,
    ) -> None:
        self.python, self.timeout, self.declared, self.progress = python, timeout, declared, progress
        self._slowest = 0.0
        self._has_hung = False

    @property
    def patience(self) -> float:
        """For a check's small steps. One fault can hang many, so only the first hang is given the whole timeout."""
        return min(self.timeout, max(self.timeout / 10, self._slowest)) if self._has_hung else self.timeout

    def hurried(self) -> "Patient":
        """For repeating a step that hung: it gets three times as long as the slowest one that ended."""
        return Patient(self.python, min(self.timeout, 3 * self._slowest), self.declared, self.progress)

    def note(self, outcome: Outcome) -> None:
        if outcome.status == "hung":
            self._has_hung = True
        else:
            self._slowest = max(self._slowest, outcome.seconds)


class Session:
    """A series of calls on one device. A healthy series pays for one import."""

    def __init__(
        self,
        patient: Patient,
        cures: Sequence[Workaround] = (),
        *,
        device: Device = "gpu",
        backend: Optional[Backend] = "tensorflow",
        plugins: bool = True,
        watch: Optional[Watch] = None,
        program: str = "",
    ) -> None:
        """The GPU runs under the declared workarounds and then `cures`. For the CPU, the GPU is hidden.

        With no `backend` nothing is imported or set up: that is left to the user's program. `program` is one that is
        to follow the import of a backend other than TensorFlow.
        """
        self.patient, self.deaths = patient, 0
        self.found: Optional[Found] = None
        """What a backend other than TensorFlow said of itself when it last started."""
        self._device, self.backend, self._plugins, self._watch = device, backend, plugins, watch
        self._program = program
        self.under = self._with_declared(cures)
        self._worker: Optional[Worker] = None
        self._spare: Optional[Worker] = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._end_worker()
        self._end_spare()

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.close()

    def _end_spare(self) -> None:
        if self._spare:
            self._spare.close()
        self._spare = None

    @property
    def running(self) -> bool:
        return self._worker is not None and self._worker.alive

    def _with_declared(self, cures: Sequence[Workaround]) -> list[Workaround]:
        own = (each for each in (*self.patient.declared, *cures) if self.backend in (None, each.backend))
        return in_order(own) if self._device == "gpu" else []

    def _spawn(self, under: Sequence[Workaround]) -> Worker:
        return Worker(self.patient.python, variables_of(under), timeout=self.patient.timeout, watch=self._watch).start()

    def expect(self, cure: Workaround) -> None:
        """Let a spare worker import TensorFlow meanwhile, if this cure will need a new one."""
        if self.backend == "tensorflow" and not self._spare and not cure.only_defines:
            self._spare = self._spawn([*self.under, cure])
            self._spare.begin(Import.function)

    def use(self, cures: Sequence[Workaround]) -> None:
        """Go on under these. The worker is kept unless that changes how TensorFlow itself behaves."""
        before, self.under = self.under, self._with_declared(cures)
        added = [each for each in self.under if each not in before]
        if any(each not in self.under for each in before) or not all(each.only_defines for each in added):
            self._end_worker()
        elif added and self.running:
            try:
                self._import(added)
            except Stopped:  # the next call meets it again, as it starts a worker
                self._end_worker()
        if self._spare and (self.running or self._spare.variables != variables_of(self.under)):
            self._end_spare()

    def start(self) -> str:
        """Start a new worker. Returns the version of the TensorFlow that it imported, if that is its backend."""
        self._end_worker()
        if self._spare and self._spare.variables == variables_of(self.under):
            self._worker, self._spare = self._spare, None
        else:
            self._worker = self._spawn(self.under)
        try:
            if self.backend == "tensorflow":
                return self._import(self.under)
            if self.backend:
                self.found = self.ask(StartBackend(self.backend, self._device, self._program))
            return ""
        except Stopped as stopped:
            self.deaths += not stopped.outcome.fatal
            self._end_worker()
            raise

    def _import(self, setting_up: Sequence[Workaround]) -> str:
        setup = tuple(workaround.setup for workaround in setting_up)
        compile_with = tuple(workaround.compile_with for workaround in self.under)
        return self.ask(Import(setup, compile_with, self._device == "cpu", self._plugins))

    def ask(self, call: Call[Result], timeout: Optional[float] = None) -> Result:
        """Raises `Stopped` if the call, or the import that it needed first, raises, crashes or hangs."""
        if not self.running:
            self.start()
        assert self._worker
        outcome = self._worker.call(call.function, timeout, **msgspec.to_builtins(call))
        self.patient.note(outcome)
        self.deaths += outcome.fatal
        if not outcome.ok:
            raise Stopped(self._device, outcome)
        return call.result(outcome.value)

    def step(self, call: Call[Result]) -> Result:
        """`ask`, for one of a check's small steps."""
        return self.ask(call, self.patient.patience)
