"""One workload, loaded in the workers: check it, and time it at a size."""

import math
import time
from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Callable, Optional

from msgspec.structs import replace

from tfdoctor.measure.agreement import BEYOND_DOUBT, Fingerprint, compare, meeting
from tfdoctor.measure.calls import Check, Load, Reading, Sample, TrainingOps, WarmUp
from tfdoctor.measure.memory import Hoard, estimate
from tfdoctor.measure.sampling import THOROUGH, Rounds, Sampler
from tfdoctor.measure.statistics import spread
from tfdoctor.measure.workers import Workers
from tfdoctor.measure.workloads import MB, Workload
from tfdoctor.model.measurements import Device, GpuCheck, Measurement, Mode, Size
from tfdoctor.model.progress import Progress
from tfdoctor.supervise.call import Result

_CHECK_IMAGE_SIZE = 32
_CHECK_ATTEMPTS = 2
_RANDOM = (
    "the model is random even with training=False, so that the CPU does not match itself; "
    "to check it, pass a function that builds it without its sampling"
)


class Bench:
    def __init__(
        self,
        workers: Workers,
        workload: Workload,
        progress: Progress,
        mode: Mode = "default",
        like: Optional["Bench"] = None,
    ) -> None:
        """`like` is the same workload's bench in the default mode, whose CPU results the GPU is checked against."""
        self.workers, self.workload, self.mode, self._progress = workers, workload, mode, progress
        self.measured: dict[tuple[Device, Size], Measurement] = {}
        self.notes: list[str] = []
        self.first_loss_finite: dict[Device, bool] = {}
        self.setup_seconds = 0.0
        """From the start of loading to the end of the first warm-up."""
        self.own_batch = 0
        """A program's batch size."""
        self.read = Reading()
        self.precision = mode
        """The mode whose tolerances apply."""
        self._on_card: dict[Device, Optional[int]] = {}
        self._started = 0.0
        self._idle: dict[Device, int] = {}
        self._hoard = Hoard()
        self._random: bool = like._random if like else False
        self._expected: dict[int, Fingerprint] = like._expected if like else {}

    @property
    def measurements(self) -> list[Measurement]:
        return list(self.measured.values())

    def say(self, activity: str) -> None:
        self._progress(f"{self.workload.name}{f' ({self.mode})' * (self.mode != 'default')}: {activity}")

    def prepare(self, task: Callable[[Device], Result], devices: Sequence[Device]) -> dict[Device, Result]:
        """Untimed work. The user's code is run by one worker at a time, since it may not bear a twin."""
        if self.workload.own or len(devices) == 1:
            return {device: task(device) for device in devices}
        return self.workers.together(task, devices)

    def load(self, device: Device) -> None:
        self.say(f"building for the {device.upper()}")
        self.workers.start(device)
        self._started = self._started or time.monotonic()
        self._idle.setdefault(device, self.workers.memory.held(device))
        if device == "gpu":
            self._hoard.begin(self.workers.memory.held(device) - self.workers.bare)
        workload = self.workload
        load = Load(workload.network, workload.options, workload.optimizer, self.mode)
        if workload.network == "program":  # only the budget limits how long it may load
            loaded = self.workers.session(device).ask(load, math.inf)
        else:
            loaded = self.workers.ask(device, load)
        self.own_batch, self.read = loaded.batch_size, loaded.read
        if loaded.half:
            self.precision = "mixed-float16"
        if loaded.note:
            self.notes.append(loaded.note)
        if workload.network == "user":
            # Float32 weights, gradients, two optimizer slots and a working copy; each activation and its gradient.
            fixed, example = 20 * loaded.parameters, 8 * loaded.values_per_example
            title = f"Your model ({loaded.parameters:,} parameters)"
            self.notes.append("Its input is left out: to time that too, pass your program in place of --model.")
            self.workload = replace(workload, title=title, fixed_mb=fixed / MB, example_mb=example / MB)

    def check(self) -> GpuCheck:
        """A mismatch must show on a second batch too, as one ReLU that rounds across zero can fake it."""
        self.say("checking the GPU against the CPU")
        for seed in range(_CHECK_ATTEMPTS) if self.mode == "default" else self._expected:
            expected, seen = self.prepare(partial(self._fingerprint_once, seed), ["cpu", "gpu"]).values()
            found = compare(expected, seen, self.precision)
            if found.result != "wrong":
                break
        users = self.workload.network == "user"
        if found.result == "wrong":
            chance = self.is_random(seed, found, other_draws=self.workers.backend == "torch")
            return GpuCheck("unproven", _RANDOM) if chance else found
        if (users or self.workers.uncured) and self.mode == "default":
            seen = seen.with_ops(*self.workers.ask("gpu", TrainingOps()))
            return meeting(self.workers.uncured, seen.gpu_ops) or compare(self._expected[seed], seen)
        return found

    def on_cpu(self, seed: int) -> Fingerprint:
        if seed not in self._expected:
            self._expected[seed] = self._fingerprint("cpu", seed)
        return self._expected[seed]

    def _fingerprint_once(self, seed: int, device: Device) -> Fingerprint:
        return self.on_cpu(seed) if device == "cpu" else self._fingerprint(device, seed)

    def is_random(self, seed: int, mismatch: GpuCheck, *, other_draws: bool) -> bool:
        """Whether the CPU fails to match itself, once the user's model is built anew and this batch is its first.

        `other_draws` is for where a seed is no help: backends, and PyTorch's devices, each draw their own from it.
        """
        if self.mode == "default" and self.workload.own:
            if self.workload.network == "program":  # a worker runs it only once
                self.workers.close("cpu")
            self.load("cpu")
            again = compare(self._expected[seed], self._fingerprint("cpu", seed, other_draws))
            near = other_draws and BEYOND_DOUBT * (again.difference or 0) >= (mismatch.difference or math.inf)
            self._random = again.result == "wrong" or near
        return self._random

    def _fingerprint(self, device: Device, seed: int, other_draws: bool = False) -> Fingerprint:
        image_size = self.workload.image_size and _CHECK_IMAGE_SIZE
        return self.workers.ask(device, Check(seed, image_size, other_draws))

    def need(self, size: Size, devices: Sequence[Device]) -> dict[Device, float]:
        """The bytes that each worker is expected to hold while these devices run at this size.

        What a GPU hoards for other sizes is left out, since `measure` gives that back when it has to.
        """
        memory = self.workers.memory
        needs: dict[Device, float] = {"cpu": memory.held("cpu"), "gpu": memory.held("gpu")}
        for device in devices:
            if device == "gpu" and self.workers.hoards:
                needs[device] = estimate(self.workload, size, self.workers.bare, self._hoard.alone)
            else:
                seen = {m.size: m.peak_memory_bytes or 0 for m in self.measurements if m.device == device}
                idle = self._idle.get(device, memory.held(device))
                needs[device] = max(needs[device], estimate(self.workload, size, idle, seen))
        return needs

    def fits(self, size: Size, devices: Sequence[Device]) -> bool:
        return self.workers.memory.allows(self.need(size, devices))

    def crowded(self, size: Size, devices: Sequence[Device]) -> bool:
        """Whether this size fits only once the GPU's worker has given back what it keeps for others."""
        if not (self.workers.hoards and "gpu" in devices):
            return False
        needs, memory = self.need(size, devices), self.workers.memory
        on_top = self._hoard.on_top(self.workload, size, self.workers.bare, memory.held("gpu"))
        return memory.allows(needs) and not memory.allows({**needs, "gpu": on_top})

    def warm_up(self, device: Device, size: Size) -> float:
        self.say(f"warming up the {device.upper()} at {size.label(self.workload.size_name)}")
        self.workers.memory.take_peak(device)
        first = self.workers.ask(device, WarmUp(*size))
        self.first_loss_finite.setdefault(device, first.finite)
        return first.step_ms

    def turn(self, device: Device, steps: int, lead_in: bool) -> float:
        timed = self.workers.ask(device, Sample(steps, lead_in))
        self._on_card[device] = timed.card_bytes
        return timed.step_ms

    def measure(
        self,
        size: Size,
        devices: Sequence[Device],
        seconds: float,
        rounds: Rounds = THOROUGH,
        *,
        resume: bool = False,
    ) -> None:
        """Sample for about `seconds` at most. A second attempt at a size replaces the first, unless it resumes it."""
        if self.crowded(size, devices):
            self.workers.close("gpu")
            self.load("gpu")
        held = self.workers.memory.held("gpu")
        warmups = self.prepare(lambda device: self.warm_up(device, size), devices)
        self.setup_seconds = self.setup_seconds or time.monotonic() - self._started
        self.say(f"timing {size.label(self.workload.size_name)}")
        sampler = Sampler(self.turn, devices)
        for device in devices if resume else ():
            sampler.samples[device] += self.measured[device, size].samples_ms
        try:
            sampler.until_settled(time.monotonic() + seconds, rounds)
        finally:
            for device in devices:
                self._keep(device, size, sampler.samples[device], warmups[device], resume)
        if "gpu" in devices:
            self._hoard.note(self.workload, size, held, self.measured["gpu", size].peak_memory_bytes or 0)

    def _keep(self, device: Device, size: Size, samples: Sequence[float], warmup_ms: float, resumed: bool) -> None:
        if not samples:
            return
        samples = tuple(round(sample, 4) for sample in samples)
        earlier, step_ms, workload = self.measured.get((device, size)), round(median(samples), 5), self.workload
        flops = (workload.flops or 0) * size.batch_size ** (3 if workload.square else 1)
        self.measured[device, size] = Measurement(
            workload=workload.name,
            device=device,
            batch_size=size.batch_size,
            image_size=size.image_size,
            mode=self.mode,
            step_ms=step_ms,
            samples_ms=samples,
            spread_ms=round(spread(samples), 4),
            warmup_ms=earlier.warmup_ms if earlier else round(warmup_ms, 1),
            discarded_ms=(earlier.discarded_ms if resumed else earlier.samples_ms) if earlier else (),
            peak_memory_bytes=self.workers.memory.take_peak(device) or None,
            card_memory_bytes=self._on_card.get(device),
            tflops=round(flops / step_ms / 1e9, 5) or None,
        )
