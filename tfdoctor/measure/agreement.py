"""Whether the GPU's numbers match the CPU's, and how much of the work the GPU did. Pure."""

import math
import re
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Optional

from tfdoctor.model.base import Frozen
from tfdoctor.model.measurements import GpuCheck, Mode

Tensor = Optional[list[float]]
"""Values sampled from one tensor. None if any of its values was not finite."""

# Rounding moves outputs by about 1e-6. Gradients get more room, as a ReLU whose input rounds across zero flips them.
_TOLERANCES = {"outputs": 0.01, "loss": 0.01, "gradients": 0.05, "weight updates": 0.01}
# Without loss scaling, float16 gradients underflow on any device, so they say nothing about this one.
_FLOAT16_TOLERANCES = {"outputs": 0.1, "loss": 0.1}
BEYOND_DOUBT = 10

_HEAVY = re.compile(r"MatMul|Conv[23]D|DepthwiseConv|Einsum|CudnnRNN|^(add|b|badd)?b?mm$|convolution|linear$|rnn|lstm")


class Fingerprint(Frozen, frozen=True):
    """What one device made of a small batch."""

    values: dict[str, list[Tensor]]
    gpu_ops: tuple[str, ...] = ()
    cpu_ops: tuple[str, ...] = ()

    def with_ops(self, gpu_ops: Sequence[str], cpu_ops: Sequence[str]) -> "Fingerprint":
        on_gpu, on_cpu = sorted({*self.gpu_ops, *gpu_ops}), sorted({*self.cpu_ops, *cpu_ops})
        return Fingerprint(self.values, tuple(on_gpu), tuple(on_cpu))


def _size(values: Sequence[float]) -> float:
    return math.hypot(*values) / math.sqrt(len(values)) if values else 0.0


def difference(expected: Sequence[Tensor], seen: Sequence[Tensor]) -> Optional[float]:
    """The largest relative error of any tensor. None if the CPU's own values were not finite, or there are none."""
    reference = [tensor for tensor in expected if tensor is not None]
    if not reference or len(reference) < len(expected):
        return None
    # Some gradients are zero but for rounding, such as that of attention's key bias. They are judged by their peers.
    floor = max(0.01 * median(map(_size, reference)), 1e-4 * max(map(_size, reference)), 1e-12)
    if len(seen) != len(reference):
        return math.inf
    return max(
        math.inf
        if theirs is None or len(theirs) != len(ours)
        else _size([a - b for a, b in zip(ours, theirs)]) / max(_size(ours), floor)
        for ours, theirs in zip(reference, seen)
    )


def _tolerances(mode: Mode) -> dict[str, float]:
    return _FLOAT16_TOLERANCES if mode == "mixed-float16" else _TOLERANCES


def compare_allowing_for(again: Fingerprint, cpu: Fingerprint, gpu: Fingerprint, mode: Mode) -> GpuCheck:
    """`compare`, without the parts in which the CPU strays from itself (`again`) nearly as far as the GPU does."""

    def error(part: str, other: Fingerprint) -> float:
        return difference(cpu.values.get(part, ()), other.values.get(part, ())) or 0

    unsteady = [
        part
        for part, tolerance in _tolerances(mode).items()
        if tolerance < error(part, gpu) <= BEYOND_DOUBT * error(part, again)
    ]
    steady = {part: values for part, values in cpu.values.items() if part not in unsteady}
    found = compare(Fingerprint(steady), gpu, mode) if steady.keys() & _tolerances(mode).keys() else None
    if found and (found.result == "wrong" or "outputs" not in unsteady):
        return found
    return GpuCheck("unproven", "its step is so random or so sensitive that the CPU does not match itself")


def compare(cpu: Fingerprint, gpu: Fingerprint, mode: Mode = "default") -> GpuCheck:
    tolerances = _tolerances(mode)
    found = {part: difference(cpu.values[part], gpu.values.get(part, ())) for part in tolerances if part in cpu.values}
    errors = {part: error for part, error in found.items() if error is not None}
    for part, error in errors.items():
        if math.isinf(error):
            return GpuCheck("wrong", f"its {part} are not finite, where the CPU's are")
        if error > tolerances[part]:
            return GpuCheck("wrong", f"it differs from the CPU by {error:.0%} in the {part}", error)
    if len(errors) < len(found):
        missing = next(part for part in found if part not in errors)
        return GpuCheck("unproven", f"the CPU gave no finite {missing} to compare with")
    largest = max(errors.values())
    if mode == "xla":  # one opaque op, which runs whole on its device or fails
        return GpuCheck("right", difference=largest)
    return _where(gpu, largest)


def _where(gpu: Fingerprint, largest: float) -> GpuCheck:
    ops = [(op, True) for op in gpu.gpu_ops] + [(op, False) for op in gpu.cpu_ops]
    if not ops:
        return GpuCheck("unproven", "the backend did not say where its ops ran", largest)
    counted = [(op, on_gpu) for op, on_gpu in ops if _HEAVY.search(op)] or ops
    share = sum(on_gpu for _, on_gpu in counted) / len(counted)
    return GpuCheck("right", "", largest, share, gpu.cpu_ops)


def meeting(uncured: Mapping[str, str], ops: Sequence[str]) -> Optional[GpuCheck]:
    """Why work that runs these ops on the GPU is ruled out, if it is. One small batch can miss a fault."""
    for fault, pattern in uncured.items():
        if op := next((op for op in ops if re.search(pattern, op)), None):
            return GpuCheck("wrong", f"it runs {op}, and no workaround cures the test of {fault}")
    return None
