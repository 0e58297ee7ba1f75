"""What the probe asks of a worker."""

from typing import Any, Optional

from tfdoctor.measure.agreement import Fingerprint
from tfdoctor.model.base import Frozen
from tfdoctor.model.measurements import Mode
from tfdoctor.supervise.call import Call


class Reading(Frozen, frozen=True):
    """What the text of a program says, once it has come to its work on another backend than TensorFlow."""

    ties: tuple[str, ...] = ()
    """The lines that need TensorFlow, among those that were not run."""
    sets_backend: tuple[tuple[str, str], ...] = ()
    """Where it sets KERAS_BACKEND, and to what."""
    native: bool = False
    """It chooses this backend, or imports it."""


class Loaded(Frozen, frozen=True):
    note: str = ""
    parameters: int = 0
    values_per_example: int = 0
    batch_size: int = 0
    """A program's own."""
    half: bool = False
    read: Reading = Reading()


class Load(Call[Loaded], frozen=True):
    function = "bench.load"
    network: str
    options: dict[str, Any]
    optimizer: str
    mode: Mode


class Check(Call[Fingerprint], frozen=True):
    function = "bench.check"
    seed: int
    image_size: Optional[int]
    other_draws: bool = False
    """Whatever seeds the model has, it is to draw other random numbers."""


class TrainingOps(Call[tuple[list[str], list[str]]], frozen=True):
    """Returns the ops that ran on the GPU, and those that ran on the CPU."""

    function = "bench.training_ops"


class Timed(Frozen, frozen=True):
    step_ms: float
    finite: bool = True
    card_bytes: Optional[int] = None


class WarmUp(Call[Timed], frozen=True):
    function = "bench.warm_up"
    batch_size: int
    image_size: Optional[int]


class Sample(Call[Timed], frozen=True):
    function = "bench.sample"
    steps: int
    lead_in: bool
