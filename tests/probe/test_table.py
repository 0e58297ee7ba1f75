"""`probe --backend all` on real backends."""

import subprocess
from pathlib import Path

import pytest

import tfdoctor
from tests.probe.helpers import probe, run_python
from tests.support.environments import EVERY_OTHER_BACKEND, backend_environment, metal_and_jax_environment
from tests.takeover.helpers import as_text, contents, notebook, write

TRAIN = """\
import os
os.environ["KERAS_BACKEND"] = "tensorflow"
import numpy as np, keras
from keras import layers
x, y = np.random.rand(640, 16) - 0.5, np.random.randint(4, size=640)
model = keras.Sequential([keras.Input((16,)), layers.Dense(32, "relu"), layers.Dense(4, "softmax")])
model.compile("adam", "sparse_categorical_crossentropy")
model.save("model.keras")
model.fit(x, y, batch_size=64, epochs=3)
"""


def table_of(text, *arguments, environment, name="train.py"):
    write(".", {name: text})
    before = contents(".")
    result = probe(name, *arguments, environment=environment)
    assert contents(".") == before
    return result, result.json["table"]


def verdicts(table):
    return {f"{row['backend']} {row['device']}": row["verdict"] for row in table["rows"]}


def ties(table):
    return next(each["ties"] for each in table["backends"] if each["state"] == "tied")


@pytest.mark.parametrize("backend", EVERY_OTHER_BACKEND)
def test_a_program_runs_on_the_one_backend_that_is_installed(backend):
    environment = backend_environment(backend)
    write(".", {"model.keras": "a week"})
    result, table = table_of(TRAIN, "--backend", "all", environment=environment)
    assert (result.code, verdicts(table)) == (0, {f"{backend} cpu": "reference"})
    timed = table["rows"][0]["measurement"]
    assert timed["batch_size"] == 64 and timed["peak_memory_bytes"] > 10**8
    missing = {each["backend"]: each["commands"][-1] for each in table["backends"] if each["state"] == "missing"}
    assert set(missing) == {"tensorflow", "torch", "jax"} - {backend}
    assert all("install" in command and name in command for name, command in missing.items())
    assert "sets KERAS_BACKEND (train.py, line 2)" in as_text(result)
    chosen = table["recommendation"]["code"] + "\nprint(os.environ['KERAS_BACKEND'])"
    assert run_python(environment, chosen) == [backend]


@pytest.mark.full
@pytest.mark.parametrize(
    ("work", "batch"),
    [("model.predict(x)", 32), ("model.compile('sgd', 'mse'); model.train_on_batch(x[:5], x[:5, :4])", 5)],
)
def test_other_work_than_fit_is_taken_over(work, batch):
    _, table = table_of(TRAIN.partition("model.compile")[0] + work, environment=backend_environment("jax"))
    assert [row["measurement"]["batch_size"] for row in table["rows"]] == [batch]


TIED = """\
import numpy as np
import tensorflow as tf
class Square(tf.keras.layers.Layer):
    def call(self, x):
        return tf.math.square(x)
x, y = np.ones((64, 4), "float32"), np.ones((64, 1), "float32")
data = tf.data.Dataset.from_tensor_slices((x, y)).map(lambda a, b: (tf.abs(a), b)).batch(8)
model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1), Square()])
model.compile("sgd", "mse")
model.fit(data)
"""


def test_with_no_tensorflow_each_use_of_it_ties_a_notebook():
    opening, _, rest = TIED.partition("x, y =")
    cells = notebook("%matplotlib inline\n" + opening, "x, y =" + rest)
    result, table = table_of(cells, environment=backend_environment("jax"), name="a.ipynb")
    assert (result.code, result.ids()) == (3, ["probe.tied"])
    assert ties(table) == [
        "a.ipynb, cell 1, line 3: import of tensorflow",
        "a.ipynb, cell 1, line 4: tf.keras.layers.Layer",
        "a.ipynb, cell 1, line 6: tf.math.square",
        "a.ipynb, cell 2, line 2: tf.data.Dataset.from_tensor_slices, tf.abs",
    ]


GRADIENT_TAPE = TIED.replace(", Square()", "").replace("model.fit(data)\n", "for a, b in data.repeat():\n") + (
    "    with tf.GradientTape() as tape:\n        loss = (model(a) - b) ** 2\n    tape.gradient(loss, model.weights)\n"
)


@pytest.mark.full
def test_with_tensorflow_only_what_the_model_computes_ties_it():
    environment = metal_and_jax_environment()
    assert ties(table_of(TIED, "--backend", "jax", environment=environment)[1]) == ["train.py, line 5: tf.math.square"]
    _, table = table_of(GRADIENT_TAPE, "--backend", "jax", environment=environment)
    assert "train.py, line 11: tf.GradientTape" in ties(table)
    mended = TIED.replace("tf.math.square", "tf.keras.ops.square")
    assert verdicts(table_of(mended, "--backend", "jax", environment=environment)[1]) == {"jax cpu": "reference"}
    result, _ = table_of(mended.replace("(64, 4)", "(64, 5)"), "--backend", "jax", environment=environment)
    assert (result.code, result.ids()) == (1, ["probe.failed"])


NOT_RUN = """\
import numpy as np, keras, tensorflow as tf
class Log(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs=None):
        with tf.GradientTape() as tape:
            self.model(x)
def unused():
    tf.saved_model.save(model, "a")
def export():
    tf.lite.TFLiteConverter.from_keras_model(model)
x, v = np.ones((64, 4), "float32"), tf.Variable(1.0)
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(4)])
model.compile("sgd", "mse")
slower = keras.callbacks.LearningRateScheduler(lambda epoch, rate: float(rate * tf.math.exp(-0.1)))
callbacks = [Log(), slower, keras.callbacks.TensorBoard("logs")]
model.fit(tf.data.Dataset.from_tensor_slices((x, x)).map(lambda a, b: (tf.abs(a), b)).batch(8), callbacks=callbacks)
print(tf.argmax(model.predict(x)), tf.nest.map_structure(tf.abs, x), tf.keras.models.clone_model(model))
with tf.GradientTape() as tape:
    square = v * v
if keras.backend.backend() == "tensorflow":
    tf.saved_model.save(model, "b")
export()
"""


@pytest.mark.full
def test_a_move_names_the_ties_in_what_was_not_run():
    result, table = table_of(NOT_RUN, "--backend", "jax", environment=metal_and_jax_environment())
    (found,) = (each["ties"] for each in table["backends"])
    assert found == ["train.py, line 4: tf.GradientTape", "train.py, line 9: tf.lite.TFLiteConverter.from_keras_model"]
    assert all(each in table["recommendation"]["reason"] for each in found)
    assert "probe.tied" in result.ids() and "were not run" in " ".join(as_text(result).split())


@pytest.mark.full
def test_with_no_tensorflow_what_would_need_it_later_is_named():
    later = "try:\n    import tensorflow\nexcept ImportError:\n    pass\nimport tensorflow as tf\nmodel.export('a')\n"
    text = TRAIN.replace("epochs=3", "callbacks=[keras.callbacks.TensorBoard('logs')]") + later
    _, table = table_of(text, environment=backend_environment("jax"))
    assert table["backends"][0]["ties"] == [
        "train.py, line 9: the TensorBoard callback, which needs TensorFlow or tensorboardX installed",
        "train.py, line 14: import of tensorflow",
        "train.py, line 15: model.export, which needs TensorFlow installed",
    ]


@pytest.mark.full
@pytest.mark.parametrize(
    ("environment", "line", "tie"),
    [
        (metal_and_jax_environment, "model.add(layers.Dense(4, activation=tf.nn.relu))", "tf.nn.relu"),
        (
            metal_and_jax_environment,
            "tf.data.Dataset.from_tensors(x).map(lambda a: model(tf.abs(a)))",
            "model, called in a TensorFlow graph such as tf.data's map",
        ),
        (
            lambda: backend_environment("jax"),
            "keras.utils.timeseries_dataset_from_array(np.ones(9), None, 2)",
            "keras.utils.timeseries_dataset_from_array, which needs TensorFlow installed",
        ),
    ],
)
def test_a_tie_is_named_wherever_the_error_comes(environment, line, tie):
    text = TRAIN.replace("model.compile", "import tensorflow as tf; " * ("tf." in line) + line + "\nmodel.compile")
    _, table = table_of(text, "--backend", "jax", environment=environment())
    assert ties(table) == [f"train.py, line 7: {tie}"]


@pytest.mark.full
@pytest.mark.parametrize("backend", ["jax", "torch"])
def test_taking_a_tensors_numpy_is_a_tie_unless_the_program_is_that_backends(backend):
    text = TRAIN.replace("model.compile", "model(x[:1]).numpy()\nmodel.compile")
    _, table = table_of(text, "--backend", backend, environment=backend_environment(backend))
    assert [tie.partition(", in place")[0] for tie in ties(table)] == ["train.py, line 7: .numpy()"]
    _, table = table_of(f"{text}import {backend}", "--backend", backend, environment=backend_environment(backend))
    assert [each["state"] for each in table["backends"]] == ["failed"]


@pytest.mark.full
@pytest.mark.parametrize(("backend", "count"), [("jax", 1), ("torch", 0)])
def test_a_utility_that_the_backend_has_is_no_tie(backend, count):
    text = f"{TRAIN}keras.utils.split_dataset((x, x), 0.5)"
    _, table = table_of(text, "--backend", backend, environment=backend_environment(backend))
    assert [(each["state"], len(each["ties"])) for each in table["backends"]] == [("measured", count)]


@pytest.mark.full
def test_a_release_that_lacks_a_guarded_function_still_runs():
    write(".", {"cv2.py": "def imread(filename): ...\ndef imwrite(filename, image): ..."})
    result, table = table_of(f"import cv2\n{TRAIN}", "--backend", "jax", environment=backend_environment("jax"))
    assert (result.code, verdicts(table)) == (0, {"jax cpu": "reference"})


@pytest.mark.full
def test_a_program_written_for_jax_is_not_called_broken():
    layer = "layers.Lambda(lambda x: __import__('jax').nn.relu(x)), "
    text = TRAIN.replace('"tensorflow"', '"jax"').replace("(16,)), ", f"(16,)), {layer}")
    result, table = table_of(text, "--backend", "all", environment=metal_and_jax_environment())
    assert (result.code, table["written_for"], table["recommendation"]["backend"]) == (0, "jax", "jax")
    assert "probe.one-backend" in result.ids() and "sets KERAS_BACKEND" not in as_text(result)


@pytest.mark.full
def test_a_saved_model_is_told_its_layers():
    save = "m = keras.Sequential([keras.Input((3,), dtype='int64'), keras.layers.Hashing(8, name='ids')])"
    run_python(metal_and_jax_environment(), f"import keras\n{save}\nm.save('m.keras')")
    result = probe("--model", "m.keras", "--backend", "all", environment=backend_environment("jax"))
    assert ties(result.json["table"]) == ["layer ids (Hashing)"]


@pytest.mark.full
def test_a_workload_is_set_side_by_side_in_python():
    python = metal_and_jax_environment().python
    report = tfdoctor.probe(python=python, workloads=["dense"], backend=["jax", "tensorflow"], timeout=900)
    seen = {(row.backend, row.device): (row.verdict, row.measurement.batch_size) for row in report.table.rows}
    assert seen == {
        ("tensorflow", "cpu"): ("reference", 32),
        ("tensorflow", "gpu"): ("cured", 32),
        ("jax", "cpu"): ("right", 32),
    }
    assert "This is only for TensorFlow. Put these lines" in " ".join(str(report).split())
    chosen = report.table.recommendation
    shown = run_python(metal_and_jax_environment(), chosen.code + "\nimport keras\nprint(keras.backend.backend())")
    assert shown == [chosen.backend]


@pytest.mark.full
@pytest.mark.parametrize(
    ("layer", "verdict"),
    [
        ("x", "right"),
        ("x * len(keras.backend.backend())", "differs"),
        ("x + keras.random.normal((16,), seed=1337)", "unproven"),
    ],
)
def test_a_program_is_held_to_tensorflows_numbers(layer, verdict):
    text = TRAIN.replace('"tensorflow"', '"torch"').replace("(16,)), ", f"(16,)), layers.Lambda(lambda x: {layer}), ")
    result, table = table_of(text, "--backend", "all", environment=metal_and_jax_environment())
    assert verdicts(table) == {"tensorflow cpu": "reference", "tensorflow gpu": "right", "jax cpu": verdict}
    assert ("probe.backends-differ" in result.ids()) == (verdict == "differs")
    assert verdict != "differs" or table["recommendation"]["backend"] == "tensorflow"


WRITES = """\
import torch
net = torch.nn.Linear(2, 2)
for base in (".", HERE, ELSEWHERE):
    torch.save({"a": 1}, base + "/saved.pt")
    assert torch.load(base + "/saved.pt", mmap=True) == {"a": 1}
    torch.jit.save(torch.jit.trace(net, torch.ones(2)), base + "/script.pt")
    torch.jit.load(base + "/script.pt")
    torch.export.save(torch.export.export(net, (torch.ones(2),)), base + "/export.pt2")
    torch.from_file(base + "/mapped.bin", shared=True, size=1).fill_(7)
    with torch.profiler.profile() as profile:
        net(torch.ones(2))
    profile.export_chrome_trace(base + "/trace.json")
torch.save({}, HERE + "/new.pt")
"""


@pytest.mark.full
def test_pytorchs_own_writers_change_no_file(tmp_path):
    environment = backend_environment("torch")
    files = dict.fromkeys(["saved.pt", "script.pt", "export.pt2", "mapped.bin", "trace.json"], "a week of work")
    for folder in (".", tmp_path):
        write(folder, files)
    opening = f"HERE, ELSEWHERE = {str(Path.cwd())!r}, {str(tmp_path)!r}\n{WRITES}"
    before = contents(tmp_path)
    result, _ = table_of(opening + TRAIN, "--backend", "torch", environment=environment)
    assert (result.code, contents(tmp_path)) == (0, before)
    subprocess.run([environment.python, "-c", opening], check=True)
    assert all((tmp_path / name).read_bytes() != b"a week of work" for name in files)
