"""`--model`, on real TensorFlow with the test plugin as its GPU."""

import os
from pathlib import Path

import pytest

from tests.probe.helpers import probe, run_python
from tests.support.cli import tfdoctor
from tests.support.environments import EVERY_TENSORFLOW, cpu_environment, metal_environment
from tfdoctor.collect.live.calls import StartBackend
from tfdoctor.collect.live.session import Patient, Session, Stopped
from tfdoctor.measure.bench import Bench
from tfdoctor.measure.calls import Check, Load, WarmUp
from tfdoctor.measure.memory import MemoryWatch
from tfdoctor.measure.workers import Workers
from tfdoctor.measure.workloads import MB, user_workload
from tfdoctor.model.measurements import Size
from tfdoctor.model.progress import silent

SAVE_MODELS = """
import tensorflow as tf
from tensorflow import keras
tokens, extra = keras.Input((None,), dtype="int32"), keras.Input((3,))
x = keras.layers.GlobalAveragePooling1D()(keras.layers.Embedding(50, 8)(tokens))
x = keras.layers.Dropout(0.5)(keras.layers.Concatenate()([x, extra]))
model = keras.Model([tokens, extra], keras.layers.Dense(5, activation="softmax")(x))
model.compile("adam", "sparse_categorical_crossentropy")
model.save("text.keras")
model.save("text.h5")
risky = keras.Sequential([keras.Input((2,)), keras.layers.Lambda(lambda x: x), keras.layers.Dense(1)])
risky.save("lambda.keras")
risky.save("lambda.h5")
"""
MODELS = """
from tensorflow import keras
class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = keras.layers.Dense(2)
    def call(self, x):
        return self.dense(x)
def subclassed():
    return Net()
def two_heads():
    inputs = {"b": keras.Input((2,), name="b"), "a": keras.Input((3,), name="a")}
    return keras.Model(inputs, [keras.layers.Dense(1)(inputs["a"]), keras.layers.Dense(4)(inputs["b"])])
def nothing():
    pass
"""


@pytest.mark.parametrize("version", EVERY_TENSORFLOW)
def test_the_users_model_trains_or_gets_a_message_that_says_what_to_pass(version):
    environment = metal_environment(version)
    run_python(environment, SAVE_MODELS)
    Path("models.py").write_text(MODELS)
    Path("junk.keras").write_text("not a model")
    with Session(Patient(environment.python, 900)) as session:
        session.ask(StartBackend("tensorflow", "gpu"))

        def load(path, function="", shapes=()):
            options = {"path": os.path.abspath(path), "function": function, "shapes": shapes}
            session.ask(Load("user", options, "adam", "default"))

        for usable in [
            ("text.keras", "", [[12], [3]]),
            ("text.h5", "", [[12], [3]]),
            ("models.py", "subclassed", [[7]]),
            ("models.py", "two_heads"),
        ]:
            load(*usable)
            first, second = (session.ask(Check(0, None)) for _ in range(2))
            assert first.values == second.values
            assert session.ask(WarmUp(3, None)).finite
        for unusable, message in [
            (("text.keras",), "pass --input-shape"),
            (("text.keras", "", [[12]]), "once for each"),
            (("text.keras", "", [[12], [4]]), "that fits"),
            (("models.py", "subclassed"), "pass --input-shape"),
            (("models.py", "nothing"), "returned NoneType"),
            (("models.py", "absent"), "no function absent"),
            (("junk.keras",), "damaged"),
            (("lambda.keras",), "file.py:function"),
            (("lambda.h5",), "Lambda layer"),
        ]:
            with pytest.raises(Stopped) as stopped:
                load(*unusable)
            assert message in str(stopped.value)


def test_a_model_that_will_not_load_is_bad_input():
    Path("junk.h5").write_text("not a model")
    result = tfdoctor("probe", "--python", cpu_environment().python, "--model", "junk.h5")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert result.err.startswith("tfdoctor: --model junk.h5: Keras cannot load it")


KINDS = """
import os, numpy as np, tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

class Applied(layers.Layer):
    def __init__(self, function):
        super().__init__()
        self.function = function
    def call(self, x):
        return self.function(x)
class Shift(layers.Layer):
    def build(self, shape):
        self.by = self.add_weight(name="by", shape=(1,), initializer=keras.initializers.RandomNormal(stddev=5))
    def call(self, x):
        return x + self.by
class RandomTint(layers.Layer):
    def call(self, x, training=False):
        return tf.math.erf(x + tf.random.normal(tf.shape(x))) if training else x
def stacked(*middle):
    return keras.Sequential([keras.Input((8,)), layers.Dense(8, activation="relu"), *middle, layers.Dense(2)])

def sampling():
    return stacked(Applied(lambda x: x + tf.random.normal(tf.shape(x))))
def unseeded_constant():
    noise = np.random.default_rng().normal(size=8).astype("f")
    return stacked(Applied(lambda x: x + noise))
def always_dropout():
    given = keras.Input((8,))
    return keras.Model(given, layers.Dense(2)(layers.Dropout(0.5, seed=1)(layers.Dense(32)(given), training=True)))
def drawn_at_random():
    noise = np.random.randn(8).astype("f")
    return stacked(Shift(), Applied(lambda x: x + noise))
def seeded_sampling():
    noisy = Applied(lambda x: x + keras.random.normal(keras.ops.shape(x), seed=7))
    return keras.Sequential([keras.Input((8,)), layers.Dense(8), layers.ReLU(), noisy, layers.Dense(2)])
def augmented():
    stack = [RandomTint(), layers.Conv2D(4, 3, activation="relu"), layers.BatchNormalization()]
    return keras.Sequential([keras.Input((8, 8, 3)), *stack, layers.Flatten(), layers.Dense(2)])
def added_and_open():
    model = keras.Sequential()
    for layer in (keras.Input((None, None, 3)), layers.Conv2D(50, 1), layers.Conv2D(50, 1), layers.GlobalMaxPool2D()):
        model.add(layer)
    return model
def grouped():
    model = stacked(Applied(lambda x: (tf.print("step", output_stream="file://" + os.environ["STEPS"]), x)[1]))
    model.compile("sgd", "mse", steps_per_execution=4)
    return model
"""


def loaded(workers, function, shapes=()):
    Path("kinds.py").write_text(KINDS)
    bench = Bench(workers, user_workload(os.path.abspath("kinds.py"), function, shapes, function), silent)
    for device in ("cpu", "gpu"):
        bench.load(device)
    return bench


def rig_for(version="2.19"):
    return Workers(Patient(metal_environment(version).python, 900), "tensorflow", MemoryWatch(10**10))


@pytest.mark.parametrize("version", EVERY_TENSORFLOW)
def test_the_check_and_the_estimate_hold_for_the_ways_that_people_build_models(version, monkeypatch, tmp_path):
    monkeypatch.setenv("TURN_OFF_REMAPPER", "1")
    steps = tmp_path / "steps"
    monkeypatch.setenv("STEPS", str(steps))
    monkeypatch.setenv("FAKE_METAL_WITHOUT", "Erf")
    with rig_for(version) as workers:
        for random in ("sampling", "unseeded_constant", "always_dropout"):
            assert loaded(workers, random).check().result != "wrong", random
        assert "the model is random" in loaded(workers, "unseeded_constant").check().detail
        assert loaded(workers, "drawn_at_random").check().result == "right"

        augmented = loaded(workers, "augmented")
        assert "Erf" in augmented.check().cpu_ops
        assert augmented.notes[0].endswith("not compared between devices: RandomTint.")

        example = 8 * 100 * 100 * (3 + 50 + 50) / MB
        assert loaded(workers, "added_and_open", [[100, 100, 3]]).workload.example_mb == pytest.approx(
            example, rel=0.01
        )

        grouped = loaded(workers, "grouped")
        grouped.warm_up("cpu", Size(2))
        before = steps.read_text().count("step")
        grouped.turn("cpu", 5, False)
        assert steps.read_text().count("step") - before == 8


def test_a_wrong_gpu_is_not_excused_as_a_random_model(monkeypatch):
    monkeypatch.setenv("FAKE_METAL_WRONG", "ReluGrad")
    with rig_for() as workers:
        assert loaded(workers, "augmented").check().result == "wrong"
        assert loaded(workers, "seeded_sampling").check().result == "wrong"


def test_a_batch_that_cannot_fit_is_not_tried():
    Path("kinds.py").write_text(KINDS)
    model = ("--model", "kinds.py:added_and_open", "--input-shape", "500,500,3")
    result = probe(*model, "--batch", "64", "--memory-limit", "2GB", environment=cpu_environment())
    assert (result.code, result.json["probe"]["stops"]) == (3, [])
    assert "it needs about 1" in result.json["probe"]["left_out"]["kinds.py:added_and_open"]
