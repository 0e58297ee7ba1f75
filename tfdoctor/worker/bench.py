"""The calls that `probe` makes. A worker serves one device, and holds one workload at a time."""

from __future__ import annotations

import gc
import sys
import warnings
from contextlib import ExitStack
from typing import Any

from . import backends, networks, ties, user_model
from .channel import announce
from .patching import wrap

_OTHER_SEED = 918_273_645

_job: Any = None
_foreign = ""
"""The user's file, if it runs on another backend than TensorFlow."""


def load(network: str, options: dict[str, Any], optimizer: str, mode: str) -> dict[str, Any]:
    """Build a workload, with the same weights in every process. Returns what it is, and any `note` for the user."""
    global _job, _foreign
    _foreign = "" if backends.name == "tensorflow" else options.get("path", "")
    with ties.blamed(_foreign):
        if network != "program":
            return _build(network, options, optimizer, mode)
        from . import ported

        _job = ported.load(backends.current, **options)
        return dict(_job.describe())


def _build(network: str, options: dict[str, Any], optimizer: str, mode: str) -> dict[str, Any]:
    global _job
    from . import arithmetic, synthetic
    from .training import Training

    announce("building the model")
    backend = backends.current
    keras, note = backend.keras(), ""
    _job = None
    keras.backend.clear_session()
    gc.collect()
    keras.mixed_precision.set_global_policy("mixed_float16" if mode == "mixed-float16" else "float32")
    if network in ("matmul", "convolution"):
        _job = getattr(arithmetic, network.capitalize())(backend, mode, **options)
    elif network == "user":
        model, inputs = user_model.load(keras, **options)
        _job = Training(backend, model, inputs, *_own_training(keras, model, optimizer), mode)
        if not model.trainable_weights:
            raise user_model.Unusable("it has no trainable weights, so there is no training step to time")
        if options["function"]:
            synthetic.reseed(model)
        kinds = sorted({type(layer).__name__ for layer in model._flatten_layers()})
        if augmenting := [kind for kind in kinds if kind.startswith("Rand")]:
            note = f"The numbers of its random layers were not compared between devices: {', '.join(augmenting)}."
        return {**_job.describe(), "values_per_example": _job.values_per_example(), "note": note}
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # MobileNetV2 has words about pretrained weights, which are not used
            model = getattr(networks, network)(keras, **options)
        if any(isinstance(layer, keras.layers.LSTM) for layer in model.layers) and backend.lacks("fused-rnn"):
            model = _without_fused_rnn(keras, model)
            note = "This GPU lacks the fused op that keras.layers.LSTM picks, so it ran RNN(LSTMCell(n)) instead."
        if network == "bert" and backend.lacks("plain-attention"):
            note = (
                "This GPU has no Einsum. This BERT's attention has dropout, and so avoids it on Keras 3. "
                "A default MultiHeadAttention does not: part of it runs on the CPU."
            )
        synthetic.reseed(model)
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        _job = Training(backend, model, user_model.declared_inputs(model), optimizer, loss, mode)
    return {**_job.describe(), "note": note}


def _own_training(keras: Any, model: Any, default_optimizer: str) -> tuple[Any, Any]:
    """The optimizer and loss that the user compiled with, as far as synthetic targets can be made for them."""
    optimizer = getattr(model, "optimizer", None) or default_optimizer
    optimizer = getattr(optimizer, "inner_optimizer", optimizer)
    loss = getattr(model, "loss", None)
    if not loss or isinstance(loss, (list, tuple, dict)):
        loss = "mean_squared_error"
    loss = keras.losses.get(loss)
    if isinstance(loss, keras.losses.Loss):
        return optimizer, loss
    wrapper = type(keras.losses.MeanSquaredError()).__mro__[1]  # LossFunctionWrapper, which Keras does not export
    return optimizer, wrapper(loss, name=getattr(loss, "__name__", "loss"))


def _without_fused_rnn(keras: Any, model: Any) -> Any:
    def plain(layer: Any) -> Any:
        if isinstance(layer, keras.layers.LSTM):
            return keras.layers.RNN(keras.layers.LSTMCell(layer.units))
        return layer.from_config(layer.get_config())

    return keras.Sequential([keras.Input(tuple(model.inputs[0].shape)[1:]), *map(plain, model.layers)])


def check(seed: int, image_size: int | None, other_draws: bool = False) -> Any:
    announce("computing outputs and gradients")
    with ties.blamed(_foreign), ExitStack() as undo:
        if other_draws:
            _change_seeds(undo)
        return _job.check(seed, image_size)


def _change_seeds(undo: ExitStack) -> None:
    """Keras 3's backends pass each seed through `draw_seed`, but for PyTorch's dropout, which has the global one."""
    for name, module in list(sys.modules.items()):
        if name.startswith("keras.src.backend.") and "draw_seed" in vars(module):
            undo.callback(wrap(module, "draw_seed", lambda draw, _: draw(_OTHER_SEED)))
    if backends.name == "torch":
        sys.modules["torch"].manual_seed(_OTHER_SEED)


def training_ops() -> Any:
    announce("finding where the training step's ops run")
    return _job.training_ops()


def warm_up(batch_size: int, image_size: int | None) -> dict[str, Any]:
    """Change size, and take the first step there."""
    announce("making the data")
    _job.resize(batch_size, image_size)
    announce("training")
    with ties.blamed(_foreign):
        seconds, _, finite = _job.run(1, lead_in=False)
    return {"step_ms": 1000 * seconds, "finite": finite}


def sample(steps: int, lead_in: bool) -> dict[str, Any]:
    """Time some steps. A lead-in of as many untimed steps starts the input pipeline and wakes the device."""
    announce("training")
    seconds, taken, _ = _job.run(steps, lead_in)
    return {"step_ms": 1000 * seconds / taken, "card_bytes": backends.current.peak_memory()}
