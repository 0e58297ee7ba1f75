"""Keras 3 on PyTorch, as a `backends.Backend`."""

from __future__ import annotations

import re
import sys
import warnings
from typing import Any, Callable, Iterable, Sequence

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from . import backends

_MPS_FALLBACK = re.compile(r"operator 'aten::(\w+).*fall back")
# Until then glibc hands memory back after every step, and a size is up to 1.7 times faster after a larger one.
_KEEP_MEMORY = "\nbytes(33_000_000)  # once it has freed a large block, glibc keeps memory between steps"

LINES = {
    "start": 'import os\nos.environ["KERAS_BACKEND"] = "torch"  # before importing Keras'
    + _KEEP_MEMORY * (sys.platform == "linux"),
    "cpu": 'os.environ["KERAS_TORCH_DEVICE"] = "cpu"',
    "gpu": "",
}
NO_KERNEL = r"operator 'aten::(\w+)[\w.]*' is not currently implemented"


def start(device: str) -> dict[str, Any]:
    backends.paste(LINES, device)
    version = backends.keras_3("PyTorch").__version__
    with backends.device_named_by("KERAS_TORCH_DEVICE"):
        where = tensor([0.0]).device.type  # as Keras chooses it for the user's program
    if device == "cpu" != where:
        raise RuntimeError(f"Keras {version} cannot be put on PyTorch's cpu device; Keras 3.14 and later can")
    gpu = None if where == "cpu" else torch.cuda.get_device_name() if where == "cuda" else where.upper()
    return {"versions": {"torch": str(torch.__version__), "keras": version}, "gpu": gpu}


def on_cpu() -> Any:
    return keras().device("cpu")


def peak_memory() -> int | None:
    return torch.cuda.max_memory_allocated() if torch.cuda.is_initialized() else None


def keras() -> Any:
    import keras

    return keras


def compile_arguments() -> dict[str, Any]:
    return {}


def lacks(feature: str) -> bool:
    return False


def tensor(array: Any) -> Any:
    return keras().ops.convert_to_tensor(array)


def variable(array: Any) -> Any:
    return keras().Variable(array)


def fetch(value: Any) -> Any:
    return tensor(value).detach().cpu().numpy()


def nest() -> Any:
    return keras().tree


def compiled(function: Callable[..., Any], eager: bool, xla: bool) -> Any:
    return torch.no_grad()(function)


def batches(x: Any, y: Any, rows: int, batch_size: int, image_size: int | None) -> Iterable[Any]:
    return backends.gathered(nest(), (x, y), rows, batch_size)


def gradients(objective: Callable[[], Any], weights: Sequence[Any]) -> tuple[Any, list[Any]]:
    results = objective()
    found = torch.autograd.grad(results[0], [weight.value for weight in weights], allow_unused=True)
    return results, [each for each in found if each is not None]


def placed(function: Callable[..., Any], arguments: Any, eager: bool, xla: bool) -> tuple[Any, list[str], list[str]]:
    gpu: set[str] = set()
    cpu: set[str] = set()

    class Recorder(TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = op(*args, **(kwargs or {}))
            first = result[0] if isinstance(result, (tuple, list)) and result else result
            # PyTorch keeps scalars and seeds on the host by design, and a view computes nothing.
            if isinstance(first, torch.Tensor) and first.is_floating_point() and first.numel() > 1 and not op.is_view:
                (cpu if first.device.type == "cpu" else gpu).add(op.overloadpacket.__name__)
            return result

    enabled, torch.backends.cudnn.allow_tf32 = torch.backends.cudnn.allow_tf32, False
    try:
        with Recorder(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            result = function(arguments)
    finally:
        torch.backends.cudnn.allow_tf32 = enabled
    # An op that MPS lacks still returns its result on MPS. Only a warning tells.
    cpu.update(name for warning in caught for name in _MPS_FALLBACK.findall(str(warning.message)))
    return result, sorted(gpu - cpu), sorted(cpu)
