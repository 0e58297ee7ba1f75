"""All that differs between the backends of Keras. Each is a module `on_NAME`, which has the members of `Backend`."""

from __future__ import annotations

import contextlib
import importlib
import os
from typing import Any, Callable, ContextManager, Iterable, Iterator, Protocol, Sequence, cast

from . import source
from .channel import announce


class Backend(Protocol):
    LINES: dict[str, str]
    """To paste: `start` chooses the backend, and then `cpu` or `gpu` the device. Either of those is one line."""

    NO_KERNEL: str
    """A pattern for the error that an op gives if the GPU lacks it. Its groups hold the op's name."""

    def start(self, device: str) -> dict[str, Any]:
        """Choose "cpu" or "gpu" for good. Returns the `versions`, and the name of the `gpu` in use, or None."""

    def on_cpu(self) -> ContextManager[Any]:
        """What is made and computed inside is on the CPU, whichever device was chosen."""

    def peak_memory(self) -> int | None:
        """The most bytes that a card with memory of its own has held. The worker's footprint leaves those out."""

    def keras(self) -> Any: ...

    def nest(self) -> Any:
        """Has `flatten`, `map_structure` and `pack_sequence_as`."""

    def compile_arguments(self) -> dict[str, Any]:
        """What `model.compile()` needs to train as it does for the user."""

    def lacks(self, feature: str) -> bool:
        """Whether the GPU is known to do without a "fused-rnn", or without "plain-attention"."""

    def tensor(self, array: Any) -> Any:
        """A copy on the device."""

    def variable(self, array: Any) -> Any:
        """One that an optimizer can update, and that `gradients` takes."""

    def fetch(self, value: Any) -> Any:
        """Wait for the device, and copy to a NumPy array."""

    def compiled(self, function: Callable[..., Any], eager: bool, xla: bool) -> Any:
        """As the backend runs a step that needs no gradients."""

    def batches(self, x: Any, y: Any, rows: int, batch_size: int, image_size: int | None) -> Iterable[Any]:
        """Endless batches, gathered as `fit` gathers them from arrays."""

    def gradients(self, objective: Callable[[], Any], weights: Sequence[Any]) -> tuple[Any, list[Any]]:
        """What `objective` returns, a loss first, and the loss's gradient for each weight that it depends on."""

    def placed(
        self, function: Callable[..., Any], arguments: Any, eager: bool, xla: bool
    ) -> tuple[Any, list[str], list[str]]:
        """Run `function(arguments)` once in full float32. Returns its result, the GPU's ops and the CPU's."""


current: Backend
"""The one that this worker has started."""
name = "tensorflow"
gpu: str | None = None


def start(backend: str, device: str, program: str = "") -> dict[str, Any]:
    """A `program` that is to follow has its variables set first, and keeps the user's own ~/.keras."""
    global current, name, gpu
    name = backend
    if program:
        os.environ.update({variable: value for _, variable, value in source.settings(program)})
    else:
        os.environ["KERAS_HOME"] = os.devnull  # or Keras would write there
    announce(f"importing {backend}")
    current = cast(Backend, importlib.import_module(f".on_{backend}", __package__))
    found = current.start(device)
    gpu = found["gpu"]
    return {**found, "lines": current.LINES}


def paste(lines: dict[str, str], device: str) -> None:
    """Run the very lines that the user is given, so that what is advised is what was measured."""
    exec(f"{lines['start']}\n{lines[device]}", {})


class NoSuchDevice(Exception):
    """The message begins with the variable that names it."""


@contextlib.contextmanager
def device_named_by(*variables: str) -> Iterator[None]:
    """Around the first use of the device. If one of these asks for other than the CPU, an error there is its doing."""
    try:
        yield
    except Exception as error:
        for variable in variables:
            if (value := os.environ.get(variable)) and value != "cpu":
                raise NoSuchDevice(f"{variable}={value} names a device that does not start: {error}") from error
        raise


def keras_3(backend: str) -> Any:
    announce("importing Keras")
    import keras

    if not hasattr(keras, "ops"):
        raise RuntimeError(f"Keras {keras.__version__} runs on TensorFlow alone, and {backend} needs Keras 3")
    return keras


def gathered(nest: Any, data: Any, rows: int, batch_size: int) -> Iterable[Any]:
    """`batches`, for a backend that takes them from NumPy."""
    import numpy as np

    random = np.random.default_rng(0)
    while True:
        yield nest.map_structure(lambda pool: pool[random.integers(rows, size=batch_size)], data)
