"""Holds each backend to the same sizes, and to the numbers of the first that ran the workload."""

from collections.abc import Sequence
from typing import NamedTuple

from tfdoctor.knowledge.backends import title
from tfdoctor.measure.agreement import Fingerprint, compare
from tfdoctor.measure.bench import Bench
from tfdoctor.measure.request import Request
from tfdoctor.measure.search import Line, lines
from tfdoctor.measure.workloads import Workload
from tfdoctor.model.measurements import Backend, Measurement, Size
from tfdoctor.model.table import Verdict

_BATCH = 32
"""Keras's default."""
SEEDS = (0, 1)
# Backends may break a tie differently, as in max pooling, so their gradients need not agree.
_PARTS = ("outputs", "loss")
_NO_NUMBERS = "its step gives no numbers that can be compared"


class _First(NamedTuple):
    backend: Backend
    keras: str
    numbers: list[Fingerprint]


class Yardstick:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[Backend, str], tuple[Verdict, str]] = {}
        self._sizes: dict[str, tuple[Size, ...]] = {}
        self._first: dict[str, _First] = {}

    def lines(self, workload: Workload, request: Request) -> list[Line]:
        """Only the first backend may cut the batch to fit in memory."""
        batches = request.batches or [workload.usual_batch or _BATCH if workload.square else _BATCH]
        (line,) = lines(workload, quick=request.quick, batches=batches, image=request.image_size)
        if request.batches:
            return [line]
        return [Line(self._sizes[workload.name], every=True) if workload.name in self._sizes else Line(line.sizes)]

    def note(self, measurements: Sequence[Measurement]) -> None:
        for each in measurements:
            self._sizes.setdefault(each.workload, (each.size,))

    def begin(self, workload: str, backend: Backend, keras: str, numbers: Sequence[Fingerprint]) -> None:
        self._first[workload] = _First(backend, keras, list(map(_results, numbers)))

    def hold(self, backend: Backend, keras: str, bench: Bench) -> None:
        """Before the workload has trained."""
        name = bench.workload.name
        if name not in self._first:
            self.begin(name, backend, keras, [bench.on_cpu(seed) for seed in SEEDS])
        first = self._first[name]
        if first.keras != keras:  # Keras 2 and 3 order their weights differently, so they are not given the same ones
            self._verdicts[backend, name] = "unproven", f"{title(first.backend)} ran it with another Keras"
        elif first.backend != backend:
            self._verdicts[backend, name] = self._against(first, bench)

    def verdict(self, backend: Backend, workload: str) -> tuple[Verdict, str]:
        """On the backend's CPU. A workload has one reference."""
        if workload not in self._first or self._first[workload].backend == backend:
            return "reference", ""
        return self._verdicts.get((backend, workload), ("unproven", _NO_NUMBERS))

    def _against(self, first: _First, bench: Bench) -> tuple[Verdict, str]:
        for seed, expected in zip(SEEDS, first.numbers):
            found = compare(expected, bench.on_cpu(seed), bench.precision)
            if found.result != "wrong":
                return ("unproven", _NO_NUMBERS) if found.difference is None else ("right", "")
        if bench.is_random(seed, found, other_draws=True):
            return "unproven", "the model draws random numbers even with training=False, and each backend draws its own"
        by = "" if found.difference is None else f" by {found.difference:.0%}"
        return "differs", f"from the same weights and batch, its results differ from {title(first.backend)}'s{by}"


def _results(numbers: Fingerprint) -> Fingerprint:
    return Fingerprint({part: values for part, values in numbers.values.items() if part in _PARTS})
