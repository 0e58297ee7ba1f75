"""What `probe` measured, and the advice drawn from it."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Optional, get_args

from tfdoctor.model.base import Frozen

Device = Literal["cpu", "gpu"]
Backend = str
"""As KERAS_BACKEND spells it."""
Mode = Literal["default", "eager", "mixed-float16", "xla"]
"""The default is float32 without XLA: a graph in TensorFlow, eager in PyTorch. JAX has nothing but XLA."""
Faster = Literal["cpu", "gpu", "either", "inconclusive"]
Advice = Literal["cpu", "gpu", "either", "depends", "inconclusive"]
Axis = Literal["batch_size", "image_size"]
MARGIN = 1.12
"""A smaller difference in speed names no winner."""
FAILURES = ("error", "crash")
"""The causes of a `Stop` that are not a limit on time or memory."""
TOO_LONG = "too long for the time budget"
"""In `ProbeRun.left_out`, the reason for a workload that the probe did not come to."""


class Size(NamedTuple):
    batch_size: int
    image_size: Optional[int] = None

    def label(self, batch: str = "batch") -> str:
        return f"{batch} {self.batch_size}" + (f", {self.image_size} px" if self.image_size else "")

    @property
    def load(self) -> int:
        """What the work and the memory of a step grow with."""
        return self.batch_size * (self.image_size or 1) ** 2


def curves(sizes: Sequence[Size]) -> Iterator[tuple[Axis, list[Size]]]:
    """Each run of two or more sizes that differ along one axis, in rising order."""
    for axis, other in zip(get_args(Axis), reversed(get_args(Axis))):
        for fixed in dict.fromkeys(getattr(size, other) for size in sizes):
            curve = sorted({size for size in sizes if getattr(size, other) == fixed})
            if len(curve) > 1:
                yield axis, curve


class Measurement(Frozen, frozen=True):
    """One workload at one size on one device. Speeds compare when `setting` and the backend are equal."""

    workload: str
    device: Device
    batch_size: int
    step_ms: float
    """The median of the samples."""
    samples_ms: tuple[float, ...] = ()
    """In the order taken. Each is the mean step of one turn on the device."""
    image_size: Optional[int] = None
    mode: Mode = "default"
    spread_ms: float = 0.0
    """The interquartile range of the samples."""
    warmup_ms: float = 0.0
    """The first step at this size, with any tracing. It is not among the samples."""
    discarded_ms: tuple[float, ...] = ()
    """The samples of a first attempt that looked disturbed."""
    peak_memory_bytes: Optional[int] = None
    tflops: Optional[float] = None
    watts: Optional[float] = None
    card_memory_bytes: Optional[int] = None
    """The most that the worker has held, until then, on a card with memory of its own."""

    @property
    def size(self) -> Size:
        return Size(self.batch_size, self.image_size)

    @property
    def setting(self) -> tuple[str, Device, Size, Mode]:
        return self.workload, self.device, self.size, self.mode

    @property
    def per_second(self) -> float:
        """Examples a second."""
        return 1000 * self.batch_size / self.step_ms


class Comparison(Frozen, frozen=True):
    """Which device was faster at one size."""

    batch_size: int
    image_size: Optional[int]
    faster: Faster
    gpu_speedup: float
    """The CPU's step time over the GPU's."""

    @property
    def factor(self) -> float:
        """The slower device's step time over the faster one's."""
        return max(self.gpu_speedup, 1 / self.gpu_speedup)

    @property
    def size(self) -> Size:
        return Size(self.batch_size, self.image_size)


class Crossover(Frozen, frozen=True):
    """The GPU starts to win above `low`, and by `high`."""

    axis: Axis
    low: int
    high: int


SWITCH_SIDE = 32


class Switch(Frozen, frozen=True):
    """The best guess at where the GPU draws level: where `batch_size * (image_size / 32) ** power` reaches `load`."""

    load: float
    power: float = 0

    def weigh(self, size: Size) -> float:
        return float(size.batch_size * ((size.image_size or SWITCH_SIDE) / SWITCH_SIDE) ** self.power)

    def device(self, size: Size) -> Device:
        return "cpu" if self.weigh(size) < self.load else "gpu"


class GpuCheck(Frozen, frozen=True):
    """Whether the GPU matched the CPU on one workload, and how much of the work it did itself."""

    result: Literal["right", "wrong", "fell-back", "failed", "unproven"]
    """Only the reports of 0.1.0 have "fell-back": now the timing decides."""
    detail: str = ""
    difference: Optional[float] = None
    """The largest relative difference from the CPU. None if there is no finite one."""
    gpu_share: Optional[float] = None
    """The share of the training step's heavy ops that ran on the GPU."""
    cpu_ops: tuple[str, ...] = ()
    """The ops on floats that fell back to the CPU."""


class Placement(Frozen, frozen=True):
    workload: str
    advice: Advice
    reason: str = ""
    """By how much and at which sizes. The advice goes no further than these."""
    crossover: Optional[Crossover] = None
    comparisons: tuple[Comparison, ...] = ()
    check: Optional[GpuCheck] = None
    code: str = ""
    """Python lines that apply the advice."""
    title: str = ""
    largest_batch: Optional[int] = None
    """The largest that ran within the memory limit."""
    notes: tuple[str, ...] = ()
    """What ended the sweep early, and what else qualifies the advice."""
    switch: Optional[Switch] = None
    """With `depends`: the rule by which `code` chooses."""

    @property
    def default(self) -> Advice:
        """The advice, or else the best guess: by the mean of the timings, and never a GPU that is not known right."""
        if self.advice != "inconclusive":
            return self.advice
        if not (self.comparisons and self.check and self.check.result == "right"):
            return "cpu"
        speedup = math.prod(each.gpu_speedup for each in self.comparisons) ** (1 / len(self.comparisons))
        return "gpu" if speedup >= MARGIN else "cpu" if speedup * MARGIN <= 1 else "either"


class Reference(Frozen, frozen=True):
    """Someone else's figure for the same settings as a measurement: context, not a pass mark."""

    workload: str
    batch_size: int
    hardware: str
    source: str
    image_size: Optional[int] = None
    per_second: Optional[float] = None
    tflops: Optional[float] = None


class Conditions(Frozen, frozen=True):
    """The state of the machine at one moment. None means unknown."""

    on_battery: Optional[bool] = None
    power_mode: Optional[Literal["automatic", "low", "high"]] = None
    thermal_pressure: Optional[int] = None
    """0 nominal, 1 moderate, 2 heavy, 3 trapping, 4 sleeping."""
    cpu_speed_limit: Optional[int] = None
    """In percent, on Intel Macs."""
    swap_bytes: Optional[int] = None
    load_per_core: Optional[float] = None


class Sustained(Frozen, frozen=True):
    workload: str
    device: Device
    batch_size: int
    image_size: Optional[int] = None
    seconds: tuple[float, ...] = ()
    per_second: tuple[float, ...] = ()
    """Examples a second, at each of `seconds`."""
    thermal_pressure: tuple[Optional[int], ...] = ()


class WorkerMemory(Frozen, frozen=True):
    device: Device
    peak_bytes: int


class Stop(Frozen, frozen=True):
    """A worker's step that did not finish."""

    workload: str
    device: Device
    cause: Literal["memory", "budget", "timeout", "crash", "error"]
    detail: str


class Listed(Frozen, frozen=True):
    """A built-in workload, as `probe --list` shows it."""

    name: str
    title: str
    optimizer: str
    batches: tuple[int, int]
    image_size: Optional[int] = None


class ProbeRun(Frozen, frozen=True):
    """How the measurements were taken."""

    backend: Backend = "tensorflow"
    quick: bool = False
    versions: dict[str, str] = {}
    gpu: Optional[str] = None
    """The GPU's name. None if the backend found none."""
    canary_faults: tuple[str, ...] = ()
    """The tests of the GPU's numbers that failed with no workaround."""
    workaround: Optional[str] = None
    """The first of `workarounds`."""
    seconds: float = 0.0
    budget_seconds: float = 0.0
    memory_limit_bytes: Optional[int] = None
    """For all workers together."""
    workers: tuple[WorkerMemory, ...] = ()
    before: Conditions = Conditions()
    after: Conditions = Conditions()
    left_out: dict[str, str] = {}
    """Workloads that were not measured, each with the reason."""
    stops: tuple[Stop, ...] = ()
    interrupted: bool = False
    sustained: Optional[Sustained] = None
    references: tuple[Reference, ...] = ()
    workloads: tuple[Listed, ...] = ()
    """Only with --list."""
    workarounds: tuple[str, ...] = ()
    """The ids of those that the GPU was found to need, and was measured under."""
    uncured: tuple[str, ...] = ()
    """The tests that failed under every workaround. They rule out the workloads that use their ops."""
