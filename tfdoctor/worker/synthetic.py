"""Weights and data from NumPy's generator. A device's own would differ from the CPU's, and may be the very fault."""

from __future__ import annotations

import math
from typing import Any, Sequence

import numpy as np

_SAMPLED = 256


def reseed(model: Any) -> None:
    """Give the model the same weights in every process, scaled so that a signal neither dies nor explodes."""
    random = np.random.default_rng(0)
    for weight in model.weights:
        shape = tuple(weight.shape)
        if "float" not in str(weight.dtype):
            continue
        if len(shape) > 1:
            depthwise = len(shape) == 4 and shape[-1] == 1
            bound = math.sqrt(12 / math.prod(shape[:2]) if depthwise else 3 / math.prod(shape[:-1]))
            weight.assign(((random.random(shape, np.float32) - 0.5) * (2 * bound)).astype(_dtype(weight), copy=False))
        # Most are constant, and so the same already. One value alone does not show whether it is.
        elif np.ptp(weight.numpy()) > 0 or (weight.trainable and math.prod(shape) == 1):
            weight.assign(random.uniform(0.5, 1, shape).astype(_dtype(weight)))


def _dtype(weight: Any) -> str:
    return str(getattr(weight.dtype, "name", weight.dtype))


def array(random: Any, shape: Sequence[int], dtype: str, classes: int) -> Any:
    """Floats in [0, 1), or integers below `classes`."""
    if "float" in dtype:
        return random.random(shape, np.float32).astype(dtype, copy=False)
    return random.integers(classes, size=shape).astype(dtype)


def sample(values: Any) -> list[float] | None:
    """A few of the values, the same few in every process. None if any value is not finite, which JSON cannot hold."""
    flat = np.ravel(values)
    if not np.isfinite(flat).all():
        return None
    if flat.size > _SAMPLED:
        flat = flat[np.random.default_rng(0).integers(flat.size, size=_SAMPLED)]
    return [float(value) for value in flat]
