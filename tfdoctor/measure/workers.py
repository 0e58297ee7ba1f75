"""One session for each device, under the memory limit and the time budget. They are never timed at once."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Callable, Optional

from tfdoctor.collect.live.calls import Found, StartBackend
from tfdoctor.collect.live.session import Patient, Session, Stopped
from tfdoctor.knowledge.workarounds import Workaround
from tfdoctor.logs.exceptions import message_of
from tfdoctor.measure.memory import MemoryWatch
from tfdoctor.model.measurements import Backend, Device, Stop
from tfdoctor.supervise.call import Call, Result

_OUT_OF_TIME = "the time budget ran out"
_OUT_OF_MEMORY = re.compile(r"ResourceExhausted|MemoryError|out of memory|bad_alloc|can't allocate memory", re.I)


def stop_of(stopped: Stopped, workload: str = "", where: str = "") -> Stop:
    device, outcome = stopped.device, stopped.outcome
    error = message_of(outcome.error, 400)
    detail = " ".join(filter(None, [error, outcome.stage and f"while {outcome.stage}", where and f"at {where}"]))
    if outcome.error == _OUT_OF_TIME:
        return Stop(workload, device, "budget", detail)
    # Only the system's own defence against running out of memory sends a worker SIGKILL.
    if outcome.status == "stopped" or outcome.signal == "SIGKILL" or _OUT_OF_MEMORY.search(outcome.error):
        return Stop(workload, device, "memory", detail)
    if outcome.status == "hung":
        return Stop(workload, device, "timeout", detail)
    return Stop(workload, device, "crash" if outcome.fatal else "error", detail)


class Workers:
    def __init__(self, patient: Patient, backend: Optional[Backend], memory: MemoryWatch) -> None:
        self.patient, self.backend, self.memory = patient, backend, memory
        self.cures: Sequence[Workaround] = ()
        """What the GPU's next worker needs, beyond the declared workarounds."""
        self.uncured: dict[str, str] = {}
        """The GPU's faults that remain under those, each with a pattern for the ops that meet it."""
        self.hoards = False
        """Whether the GPU keeps freed memory for buffers of that very size, as Apple's plugin does."""
        self.deadline: Optional[float] = None
        """When to end a worker that is still busy, by `time.monotonic`."""
        self.program = ""
        """The user's, if the workers are to run it after they have imported the backend."""
        self.bare = 0
        """The bytes that the GPU's worker held when it had just started."""
        self._sessions: dict[Device, Session] = {}

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, *devices: Device) -> None:
        """End these devices' workers, or all. Nothing else gives their memory back."""
        for device in devices or tuple(self._sessions):
            if device in self._sessions:
                self.memory.forget(device)
                self._sessions.pop(device).close()

    def session(self, device: Device) -> Session:
        def watch(pid: int) -> Optional[str]:
            late = self.deadline is not None and time.monotonic() > self.deadline
            return self.memory.look(device, pid) or (_OUT_OF_TIME if late else None)

        if device not in self._sessions:
            self._sessions[device] = Session(
                self.patient, self.cures, device=device, backend=self.backend, watch=watch, program=self.program
            )
        return self._sessions[device]

    def ask(self, device: Device, call: Call[Result]) -> Result:
        return self.session(device).ask(call)

    def start(self, device: Device) -> Found:
        """Make the worker ready for a workload. One that is running already is kept."""
        fresh = not self.session(device).running
        assert self.backend
        found = self.ask(device, StartBackend(self.backend, device, self.program))
        if fresh and device == "gpu":
            self.hoards = self.backend == "tensorflow" and "metal" in (found.gpu or "").lower()
            self.bare = self.memory.held(device)
        return found

    def together(self, task: Callable[[Device], Result], devices: Sequence[Device]) -> dict[Device, Result]:
        """Do untimed work on the devices at once. If both fail, the first one's failure is raised."""
        with ThreadPoolExecutor() as pool:
            try:
                futures = [pool.submit(task, device) for device in devices]
                wait(futures)
            except BaseException:
                self.deadline = 0.0  # ends the workers, which the pool would wait for
                raise
        return {device: future.result() for device, future in zip(devices, futures)}
