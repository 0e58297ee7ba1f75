"""The user's program in the form that every backend runs, with the methods of `Training`."""

from __future__ import annotations

import importlib
import itertools
import pickle
import time
from typing import IO, Any, Sequence

import numpy as np

from . import backends, guard, program, source, synthetic, takeover, ties, unrun
from .backends import Backend
from .channel import announce
from .training import Training, two_updates
from .user_model import Unusable

_HELD = 6
_LISTED = 6
_BATCHING = ("x", "y", "sample_weight", "batch_size", "shuffle", "class_weight")

_files: dict[str, IO[Any]] = {}


def load(backend: Backend, path: str, arguments: Sequence[str], ledger: str, shared: str) -> Ported:
    """Run the program up to its work. All its runs have the same `ledger` and `shared` file."""
    if not _files:  # before the guard comes, and only once: the take-over makes this call again
        _files.update(ledger=open(ledger, "r+"), shared=open(shared, "r+b"))  # noqa: SIM115
        program.take_turn(_files["ledger"])
    with program.turn:
        work = takeover.reach(path, arguments)
    if work.kind == "end":
        raise Unusable("it ended without coming to `fit`, `train_on_batch` or `predict`")
    if not isinstance(getattr(work.function, "__self__", None), backend.keras().Model):
        raise Unusable(f"its work is TensorFlow's own ({work.where})")
    announce("reading the first batches")
    with takeover.as_the_programs():
        return Ported(backend, work, path, _files["shared"])


class Ported(Training):
    def __init__(self, backend: Backend, work: takeover.Work, path: str, shared: IO[bytes]) -> None:
        self._backend, self._keras, self._model = backend, backend.keras(), work.function.__self__
        self._path, self._predicts, self._warm = path, work.kind == "predict", False
        self._work = work
        self._group = getattr(self._model, "steps_per_execution", 1)
        self._verbose = work.named.get("verbose", 0 if work.kind == "loop" else "auto")
        self._held = self._first_batches(work)
        self._has_call = type(self._model).call is not self._keras.Model.call
        self._has_loss = not self._predicts and getattr(self._model, "loss", None) is not None
        if not self._predicts:
            self._model._assert_compile_called("fit")
        if self._has_loss and self._has_call:
            self._model._symbolic_build(data_batch=self._tensors(self._held[0]))
        elif self._has_call and not self._model.built:
            self._model(self._tensors(self._held[0][0]))
        self._checked = self._as_in_the_first_run(shared)

    def _first_batches(self, work: takeover.Work) -> list[Any]:
        """As NumPy arrays, and only the full ones."""
        named = {"shuffle": False, **dict(zip(_BATCHING, work.arguments)), **work.named}
        if work.kind == "loop":
            named["batch_size"] = self._rows(named["x"])
        adapters = importlib.import_module("keras.src.trainers.data_adapters")
        adapter = adapters.get_data_adapter(**{name: named[name] for name in _BATCHING if name in named})
        unpacked = map(self._keras.utils.unpack_x_y_sample_weight, adapter.get_numpy_iterator())
        batches = [tuple(part for part in each if part is not None) for each in itertools.islice(unpacked, _HELD)]
        if not batches:
            raise ValueError("The program's input has no batches")
        return [batch for batch in batches if self._rows(batch) == self._rows(batches[0])]

    def _rows(self, batch: Any) -> int:
        return len(self._backend.nest().flatten(batch)[0])

    def _tensors(self, batch: Any) -> Any:
        return self._backend.nest().map_structure(self._backend.tensor, batch)

    def _as_in_the_first_run(self, shared: IO[bytes]) -> list[Any]:
        """Take its weights, and return its batches. Two runs of a program need not draw the same."""
        weights = self._model.weights
        if not shared.peek(1):  # type: ignore[attr-defined]
            pickle.dump(([each.numpy() for each in weights], self._held[:2]), shared)
            shared.flush()
            return self._held[:2]
        values, batches = pickle.load(shared)
        if [each.shape for each in values] != [tuple(each.shape) for each in weights]:
            return self._held[:2]
        self._model.set_weights(values)
        return list(batches)

    def describe(self) -> dict[str, Any]:
        notes = [f"Not run: {'; '.join(guard.skipped)}."] * bool(guard.skipped)
        if made := program.aftermath()["made"]:
            more = " and more" * (len(made) > _LISTED)
            notes.append(f"Outside its folder, the program created {', '.join(made[:_LISTED])}{more}.")
        half = any("16" in layer.compute_dtype for layer in self._model._flatten_layers())
        return {"batch_size": self._rows(self._held[0]), "half": half, "note": " ".join(notes), "read": self._read()}

    def _read(self) -> dict[str, Any]:
        """What the program's text says, as `calls.Reading` has it."""
        settings = source.settings(self._path)
        chosen = [(where, value) for where, name, value in settings if where and name == "KERAS_BACKEND"]
        named = {*ties.imported_by(self._path), *(value for _, value in chosen)}
        return {
            "ties": unrun.ties_of(self._work, self._path, self._keras),
            "sets_backend": chosen,
            "native": backends.name in named,
        }

    def check(self, seed: int, image_size: int | None) -> dict[str, Any]:
        """As `Training.check`, on one of the program's own batches and with its own loss."""
        backend, model = self._backend, self._model
        if not self._has_call:
            return {"values": {"outputs": []}}

        def step(data: Any) -> Any:
            def objective() -> Any:
                outputs = model(data[0], **({"training": False} if model._call_has_training_arg else {}))
                y, weight = (*data, None, None)[1:3]
                return model.compute_loss(data[0], y, outputs, weight) if trains else None, outputs

            trains = self._has_loss and len(data) > 1
            return backend.gradients(objective, model.trainable_weights) if trains else (objective(), [])

        data = self._tensors(self._checked[seed % len(self._checked)])
        ((loss, outputs), gradients), gpu, cpu = backend.placed(step, data, False, False)
        parts = {
            "outputs": backend.nest().flatten(outputs),
            "loss": [loss] * (loss is not None),
            "gradients": gradients,
        }
        values = {
            name: [synthetic.sample(backend.fetch(each)) for each in part] for name, part in parts.items() if part
        }
        return {"values": {**values, **self._updates(seed)}, "gpu_ops": gpu, "cpu_ops": cpu}

    def _updates(self, seed: int) -> dict[str, Any]:
        """By a new optimizer of the program's kind, if that is one of Keras's own."""
        given = getattr(self._model, "optimizer", None)
        given = getattr(given, "inner_optimizer", given)
        if self._predicts or not type(given).__module__.startswith("keras."):
            return {}
        update, _, _ = two_updates(self._backend, type(given)(), np.random.default_rng(seed), False)
        return {"weight updates": [synthetic.sample(update)]}

    def resize(self, batch_size: int, image_size: int | None) -> None:
        self._batches = (batch for batch in itertools.cycle(self._held))

    def run(self, steps: int, lead_in: bool) -> tuple[float, int, bool]:
        """The first run meets each shape of batch."""
        shapes = {str(self._backend.nest().map_structure(np.shape, batch)) for batch in self._held}
        steps, self._warm = steps if self._warm or len(shapes) == 1 else len(self._held), True
        with takeover.as_the_programs():
            if not self._predicts:
                return super().run(steps, lead_in)
            starts = []
            clock = self._keras.callbacks.LambdaCallback(on_predict_begin=lambda _: starts.append(time.perf_counter()))
            for _ in range(1 + lead_in):
                self._model.predict(self._batches, steps=steps, verbose=self._verbose, callbacks=[clock])
            return time.perf_counter() - starts[-1], steps, True
