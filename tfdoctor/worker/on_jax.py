"""Keras 3 on JAX, as a `backends.Backend`."""

from __future__ import annotations

import os
from typing import Any, Callable, Iterable, Sequence

import jax
import numpy as np

from . import backends

LINES = {
    "start": 'import os\nos.environ["KERAS_BACKEND"] = "jax"  # before importing Keras\nimport jax',
    "cpu": 'jax.config.update("jax_platforms", "cpu")  # before any other JAX call',
    "gpu": "",
}
NO_KERNEL = r"failed to legalize operation '([\w.]+)'|translation rule for primitive '(\w+)' not found"


def start(device: str) -> dict[str, Any]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or it takes three quarters of a CUDA card
    named = os.environ.get("JAX_PLATFORMS", "")
    if without_cpu := bool(named) and "cpu" not in named.split(","):
        jax.config.update("jax_platforms", f"{named},cpu")  # the first stays the default, and `on_cpu` needs this one
    backends.paste(LINES, device)
    with backends.device_named_by("JAX_PLATFORMS", "JAX_PLATFORM_NAME"):
        first = jax.devices()[0]
        if without_cpu and device == "gpu" and _is_host(first):  # the user's program has no CPU to fall back on
            raise RuntimeError("JAX finds none of that kind")
    versions = {"jax": jax.__version__, "keras": backends.keras_3("JAX").__version__}
    return {"versions": versions, "gpu": None if _is_host(first) else first.device_kind}


def _is_host(device: Any) -> bool:
    return device.platform == "cpu" and device in jax.devices("cpu")


def on_cpu() -> Any:
    return jax.default_device(jax.devices("cpu")[0])


def peak_memory() -> int | None:
    first = jax.devices()[0]
    return (first.memory_stats() or {}).get("peak_bytes_in_use") if first.platform == "gpu" else None


def keras() -> Any:
    import keras

    return keras


def nest() -> Any:
    return keras().tree


def compile_arguments() -> dict[str, Any]:
    return {"jit_compile": "auto"}


def lacks(feature: str) -> bool:
    return False


def tensor(array: Any) -> Any:
    return keras().ops.convert_to_tensor(array)


def variable(array: Any) -> Any:
    return keras().Variable(array)


def fetch(value: Any) -> Any:
    return np.asarray(tensor(value))


def compiled(function: Callable[..., Any], eager: bool, xla: bool) -> Any:
    return function if eager else jax.jit(function)


def batches(x: Any, y: Any, rows: int, batch_size: int, image_size: int | None) -> Iterable[Any]:
    return backends.gathered(nest(), (x, y), rows, batch_size)


def gradients(objective: Callable[[], Any], weights: Sequence[Any]) -> tuple[Any, list[Any]]:
    """Compiled, as `fit`'s are. A weight that the loss does not depend on gets zeros."""

    def stateless(values: Any) -> Any:
        with keras().StatelessScope(state_mapping=list(zip(weights, values))):
            results = objective()
        return results[0], results

    found, results = jax.jit(jax.grad(stateless, has_aux=True))([weight.value for weight in weights])
    return results, found


def placed(function: Callable[..., Any], arguments: Any, eager: bool, xla: bool) -> tuple[Any, list[str], list[str]]:
    """JAX lets no op fall back: a program runs whole where its results are, or fails."""
    with jax.default_matmul_precision("float32"):
        result = function(arguments)
    arrays = [each for each in jax.tree_util.tree_leaves(result) if isinstance(each, jax.Array)]
    on_host = {_is_host(device) for each in arrays for device in each.devices()}
    return result, ["XLA"] * (False in on_host), ["XLA"] * (True in on_host)
