"""`fit` or `predict`, repeated through Keras's own method, with the program's arguments and none of its callbacks."""

from __future__ import annotations

import importlib
import re
import sys
from typing import Any

import tensorflow as tf

from . import pipeline
from .job import Clock, Feed, Job, converted, first_batches

_MANY = 10**8
# For each method: the name of its step, and its argument for the number of steps.
_METHODS = {"fit": ("train", "steps_per_epoch"), "evaluate": ("test", "steps"), "predict": ("predict", "steps")}
_FOR_BOTH = ("x", "y", "sample_weight", "batch_size", "shuffle", "class_weight", "steps_per_epoch")
_FOR_KERAS_2 = ("workers", "use_multiprocessing", "max_queue_size")
_ANOTHER_ROOT = re.compile(r"(?m)^ +\(\d+\) (?!OUT_OF_RANGE|CANCELLED|ABORTED)[A-Z_]+: ")


def keras_of(model: Any) -> Any:
    """Keras or tf_keras."""
    (base,) = [kind for kind in type(model).__mro__ if kind.__name__ == "Layer" and "keras" in kind.__module__][-1:]
    return sys.modules[base.__module__.split(".")[0]]


class KerasJob(Job):
    def __init__(self, method: str, function: Any, named: dict[str, Any]) -> None:
        """`function` is the bound method, and `named` holds the arguments that the program gave it."""
        self.method, self._function, self.model = method, function, function.__self__
        self.keras = keras_of(self.model)
        self.is_keras_2 = self.keras.__version__.startswith("2.")
        self._name, self._steps = _METHODS[method]
        self.named = self._split({"shuffle": method == "fit", **named, "steps_per_epoch": named.get(self._steps)})
        if method == "fit" and self.model.optimizer is None:
            function(**{**named, "callbacks": None, "epochs": 0})  # for Keras's own words on the missing `compile`
        self.source = self.named.get("x")
        self.feed = self.feed_with()
        self.first = first_batches(self.feed)
        self.held = Feed("tf.data", pipeline.endless(self.first, self.feed.batches))
        self.forget_traces()

    def _split(self, named: dict[str, Any]) -> dict[str, Any]:
        if not named.get("validation_split") or named.get("validation_data") is not None:
            return named
        data = tuple(named.get(name) for name in _FOR_BOTH[:3])
        split = self._adapters("array_slicing").train_validation_split
        training, validation = split(data, named["validation_split"])
        return {**named, **dict(zip(_FOR_BOTH, training)), "validation_data": validation}

    def _adapters(self, module: str = "") -> Any:
        if self.is_keras_2:
            return sys.modules[self.keras.Model.__module__].data_adapter
        return importlib.import_module(f"keras.src.trainers.data_adapters.{module}".rstrip("."))

    def feed_with(self, **changes: Any) -> Feed:
        """The program's input as Keras turns it into a dataset, with any arguments changed."""
        named = {**self.named, **changes}
        kind = self._kind(named.get("x"))
        if isinstance(named.get("x"), tf.data.Dataset) and "x" not in changes:
            named["x"] = pipeline.rebuilt(named["x"])
        given = {name: named[name] for name in _FOR_BOTH + _FOR_KERAS_2 if name in named}
        if self.is_keras_2:
            handler = self._adapters().DataHandler(**given, model=self.model, distribute=False)
            return Feed(kind, handler._dataset, handler.inferred_steps, handler._adapter.on_epoch_end)
        adapter = self._adapters().get_data_adapter(**given)
        dataset = adapter.get_tf_dataset()
        return Feed(kind, dataset, named["steps_per_epoch"] or adapter.num_batches, adapter.on_epoch_end)

    def _kind(self, x: Any) -> str:
        if isinstance(x, tf.data.Dataset):
            return "tf.data"
        if isinstance(x, self.keras.utils.Sequence):
            return "PyDataset"
        return "generator" if hasattr(x, "__next__") else "arrays"

    def validation(self) -> KerasJob | None:
        """What `fit` evaluates after each epoch."""
        named = self.named
        if (data := named.get("validation_data")) is None or named.get("validation_freq", 1) != 1:
            return None
        given = dict(zip(_FOR_BOTH, self.keras.utils.unpack_x_y_sample_weight(data)))
        given.update({name: named[name] for name in _FOR_KERAS_2 if name in named}, verbose=0)
        if self._kind(given["x"]) == "arrays":
            given["batch_size"] = named.get("validation_batch_size") or named.get("batch_size")
        return KerasJob("evaluate", self.model.evaluate, {**given, "steps": named.get("validation_steps")})

    def forget_traces(self) -> None:
        setattr(self.model, f"{self._name}_function", None)
        self.eager = bool(self.model.run_eagerly or tf.config.functions_run_eagerly())
        group = getattr(self.model, "_steps_per_execution" if self.is_keras_2 else "steps_per_execution", None)
        self.group = 1 if group is None else int(tf.get_static_value(tf.convert_to_tensor(group)))

    def regroup(self, steps: int) -> None:
        if self.is_keras_2:
            self.model._configure_steps_per_execution(steps)
        else:
            self.model.steps_per_execution = steps
        self.forget_traces()

    def step(self, tensors: Any) -> Any:
        return converted(getattr(self.model, f"{self._name}_step"))(tensors)

    def run(self, feed: Feed, clock: Clock) -> None:
        model, attribute = self.model, f"{self._name}_function"
        getattr(model, f"make_{attribute}")()
        step = getattr(model, attribute)

        def ticking(*arguments: Any) -> Any:
            try:
                result = step(*arguments)
            except tf.errors.OutOfRangeError as error:
                # A step that fails stops its own input. If that error comes first, Keras sees only the data's end.
                if _ANOTHER_ROOT.search(error.message):
                    raise RuntimeError(error.message) from None
                raise
            clock.tick(result)
            return result

        # A callback for each batch would make Keras wait for the device at every step.
        event = "on_epoch_begin" if self.method == "fit" else f"on_{self._name}_begin"
        begin = self.keras.callbacks.LambdaCallback(**{event: lambda *_: clock.begin()})
        named = {self._steps: feed.steps or _MANY, "verbose": self.named.get("verbose", "auto"), "callbacks": [begin]}
        setattr(model, attribute, ticking)
        try:
            self._function(feed.batches, **named, **({"shuffle": False} if self.method == "fit" else {}))
        finally:
            setattr(model, attribute, step)
