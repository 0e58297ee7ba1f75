"""Trains and runs each model of zoo.py on the test plugin, and prints what happened in each layer."""

import contextlib
import gc
import json
import os
import re
import sys

import numpy as np
import tensorflow as tf
import zoo
from tensorflow.python.eager import context

_TRACE = open(os.environ["FAKE_METAL_TRACE"], "a+")  # noqa: SIM115
_MOVES = re.compile(
    r"_(Host)?(Send|Recv)|_(Device)?(Arg|Retval)|Const|Identity|Shape|Switch|Merge|Enter|Exit|Next|Iter"
)
_BY_THE_CPU = ("Pack", "ReverseV2", "DynamicStitch")  # wherever they are placed
_inside, _outermost = [], [None]


def scoped(call):
    def inner(layer, *arguments, **named):
        _inside.append(layer.name)
        try:
            with tf.name_scope(f"in--{'.'.join(name for name in _inside if name != _outermost[-1])}--"):
                return call(layer, *arguments, **named)
        finally:
            _inside.pop()

    inner.autograph_info__ = None
    return inner


def layer_of(node):
    return ["", *re.findall(r"in--([\w.]*)--", node)][-1].replace(".", "/")


def has_floats(node):
    types = [t for value in node.attr.values() for t in (value.type, *value.list.type) if t]
    return any(tf.as_dtype(each).is_floating for each in types)


def watched(run):
    context.enable_run_metadata()
    _TRACE.read()
    try:
        run()
    except tf.errors.OpError as error:
        return {"raised": error.message[-300:]}
    finally:
        functions = context.export_run_metadata().function_graphs
        context.disable_run_metadata()
    ran = [line.split() for line in _TRACE.read().splitlines()]
    *_, step = (each for each in functions if any("in--" in n.name for g in each.partition_graphs for n in g.node))
    nodes = [node for graph in step.partition_graphs for node in graph.node if has_floats(node)]
    on_cpu = [node for node in nodes if "CPU" in node.device and not _MOVES.match(node.op)]
    assert ran and not {node.name for node in on_cpu} & {name for _, name in ran}
    on_cpu += [node for node in nodes if node.op in _BY_THE_CPU]
    return {
        "fused": sorted(
            {layer_of(activated(nodes)[name]) for op, name in ran if "MatMul" in op and name in activated(nodes)}
        ),
        "cpu": sorted({(layer_of(node.name), node.op) for node in on_cpu}),
        "called": [op for op, name in ran if op in _BY_THE_CPU and name not in {node.name for node in nodes}],
        "cudnn": any(op.startswith("Cudnn") for op, _ in ran),
    }


def activated(nodes):
    """The fused nodes that hold an activation, each with the name of its bias, which tells the layer."""
    return {n.name: n.input[2] for n in nodes if "fused_ops" in n.attr and len(n.attr["fused_ops"].list.s) > 1}


def examine(name):
    model, random = getattr(zoo, name)(), np.random.default_rng(0)
    x = [
        (random.normal(size=(8, *each.shape[1:])) * 3).astype(tf.as_dtype(each.dtype).as_numpy_dtype)
        for each in model.inputs
    ]
    x = [abs(each) if each.dtype == "int32" else each for each in x]
    x = x if x[1:] else x[0]
    y = [np.zeros((8, *each.shape[1:]), "float32") for each in model.outputs]
    y = None if name == "gan" else np.zeros(8, "int32") if name == "classifier" else y if y[1:] else y[0]
    found, got = {}, []
    _outermost.append(model.name)
    found["prediction"] = watched(lambda: got.extend(tf.nest.flatten(model.predict(x, verbose=0))))
    if got:
        right = tf.nest.flatten(
            model(tf.nest.map_structure(tf.constant, x), training=False)
        )  # op by op, so nothing is fused
        found["wrong"] = not all(np.allclose(a, b, rtol=1e-2, atol=1e-3) for a, b in zip(got, right))
    found["training"] = watched(lambda: model.fit(x, y, verbose=0))
    return found


gc.disable()  # for speed
if tf.__version__ < "2.16":
    # A step that cannot run cancels its own input, and TensorFlow raises whichever of the two errors came first.
    # Keras 2 would take the input's for the end of the data.
    sys.modules[zoo.keras.Model.__module__].data_adapter.DataHandler.catch_stop_iteration = contextlib.nullcontext
zoo.L.Layer.__call__ = scoped(zoo.L.Layer.__call__)
with open(sys.argv[1], "w") as file:
    json.dump({name: examine(name) for name in sys.argv[2:] or zoo.MODELS}, file)
