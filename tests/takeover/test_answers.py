"""`probe PROGRAM` from end to end, on real TensorFlow with the test plugin as its GPU."""

import os
from pathlib import Path

import pytest

import tfdoctor
from tests.support.environments import cpu_environment, metal_environment
from tests.takeover.helpers import OPENING, STEP, as_text, contents, notebook, probe_program, write
from tfdoctor.render.formats import Format

SCRIPT = """\
import argparse, atexit, os, shutil
import numpy as np, tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers
from sizes import WIDTH
parser = argparse.ArgumentParser()
parser.add_argument("--batch", type=int), parser.add_argument("--marks")
given = parser.parse_args()
mark = lambda name: open(os.path.join(given.marks, name), "w").close()
shutil.rmtree("logs"), os.mkdir("logs"), os.mkdir(os.path.join(given.marks, "run"))
atexit.register(mark, "atexit")
tf.config.experimental.set_memory_growth(tf.config.list_physical_devices("GPU")[0], True)
stack = [layers.Dense(WIDTH, "tanh"), layers.Dropout(0.3), layers.Dense(WIDTH), layers.ReLU(name="culprit")]
model = keras.Sequential([keras.Input((16,)), *stack, layers.Dense(WIDTH, "relu"), layers.Dense(4)])
model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])
x, y = np.random.randn(500, 16), np.random.randint(4, size=500)
model.predict(x[:2])
try:
    calling = keras.callbacks.LambdaCallback(on_train_begin=lambda _: mark("callback"))
    model.fit(x, y, given.batch, 5, validation_split=0.2, callbacks=[calling, keras.callbacks.CSVLogger("log.csv")])
    mark("later")
finally:
    mark("finally")
"""


@pytest.mark.parametrize("version", ["2.19", pytest.param("2.15", marks=pytest.mark.full)])
def test_a_script_is_told_which_layer_the_gpu_spoils_and_is_timed_under_the_cure(version, tmp_path):
    write(".", {"sizes.py": "WIDTH = 32", "logs/old": "a week", "log.csv": "a week"})
    result = probe_program(SCRIPT, "--", "--batch", "20", "--marks", tmp_path, environment=metal_environment(version))
    program, wrong = result.json["program"], result.finding("probe.gpu-wrong")
    assert (result.code, result.ids("error"), os.listdir(tmp_path)) == (1, ["probe.gpu-wrong"], ["run"])
    assert (program["where"], program["made"]) == ("train.py, line 20", [str(tmp_path / "run")])
    assert program["first_difference"] == "layer culprit (ReLU)"
    assert 'os.environ["TURN_OFF_REMAPPER"] = "1"' in wrong["fix"]["code"]
    assert [(m["device"], m["batch_size"]) for m in result.json["measurements"]] == [("cpu", 20), ("gpu", 20)]
    assert [(each["steps"], each["validation_seconds"] > 0) for each in program["epochs"]] == [(20, True)] * 2
    for form in (Format.TEXT, Format.MARKDOWN, Format.HTML):
        text = as_text(result, form)
        assert (
            text.index("Is it right") < text.index("Which device") < text.index("Why is it") < text.index("probe.gpu")
        )


@pytest.mark.full
def test_the_cure_pasted_to_the_letter_makes_the_program_right():
    cure = probe_program(f"{OPENING}model.predict(x)", FAKE_METAL_FLAWS="remapper-always").finding("probe.gpu-wrong")
    assert "disable_meta_optimizer" in cure["fix"]["code"]
    result = probe_program(f"{cure['fix']['code']}\n{OPENING}model.predict(x)", FAKE_METAL_FLAWS="remapper-always")
    assert (result.code, result.json["placement"][0]["check"]["result"]) == (0, "right")
    assert "Is it right? Yes." in as_text(result)


def test_a_notebook_with_a_slow_map_is_input_bound():
    cells = [
        "!rm -r data\n%matplotlib inline\nrest = (7\n% 4)",
        OPENING,
        "%%bash\nrm -r data",
        "data = tf.data.Dataset.from_tensor_slices((x, y)).map(load).shuffle(64).batch(32)\ndisplay(data)",
        "%%time\nmodel.fit(data, epochs=rest)",
        "this is not Python",
    ]
    write(".", {"data/kept": ""})
    result = probe_program("\ufeff" + notebook(*cells), name="my notes.ipynb", environment=cpu_environment())
    program = result.json["program"]
    assert (result.code, result.ids("warning")) == (0, ["program.input-bound"])
    assert program["skipped"] == [
        "cell 1: !rm ...",
        "cell 1: %matplotlib ...",
        "cell 3: %%bash (the whole cell)",
        "cell 5: %%time",
    ]
    speedups = {each["name"]: each for each in program["speedups"]}
    assert speedups.keys() >= {"parallel-map", "cache", "prefetch"} and speedups["cache"]["helps"]
    assert "`map(load)` (my notes.ipynb, cell 4, line 1)" in speedups["cache"]["text"]
    assert result.finding("program.input-bound")["fix"]["code"] in (".cache()", speedups["parallel-map"]["code"])


@pytest.mark.full
def test_a_loop_that_passes_its_counter_is_told_that_it_retraces(tmp_path):
    loop = f"""
for number, (features, labels) in enumerate(tf.data.Dataset.from_tensor_slices((x, y)).batch(32)):
    step(features, labels, number)
    open({str(tmp_path / "later")!r}, "w")
"""
    result = probe_program(OPENING + STEP + loop, environment=cpu_environment())
    assert (result.ids("warning"), os.listdir(tmp_path)) == (["program.retracing"], [])
    assert result.finding("program.retracing")["fix"]["code"] == "tf.constant(number)"


@pytest.mark.full
def test_leaving_eager_mode_is_advised_only_where_the_graph_is_right():
    eager = f'{OPENING}model.compile("adam", loss, run_eagerly=True)\nmodel.fit(x, y)'
    result = probe_program(eager, environment=cpu_environment())
    assert "run_eagerly=True" in result.finding("program.eager")["fix"]["text"]
    result = probe_program(f'{OPENING}assert tf.config.list_logical_devices("GPU")\n{eager}')
    assert (result.code, result.ids("warning"), result.json["program"]["speedups"]) == (0, [], [])
    assert result.json["placement"][0]["advice"] == "gpu"
    assert "had better stay eager" in as_text(result) and "With the GPU hidden it failed" in as_text(result)


@pytest.mark.full
def test_a_gpu_that_fails_leaves_the_cpus_answers():
    result = probe_program(f"{OPENING}model.fit(x, y)", FAKE_METAL_FAULT="abort@ReluGrad")
    assert (result.code, result.ids("error")) == (1, ["probe.failed"])
    assert (result.json["placement"][0]["advice"], len(result.json["program"]["epochs"])) == ("cpu", 1)


@pytest.mark.full
def test_a_step_that_has_no_kernel_is_not_taken_for_the_end_of_the_data():
    """TensorFlow lists the two errors in either order, so the unlucky one is forced here."""
    program = """
model = keras.Sequential([keras.Input((16,)), layers.Dense(4, activation=lambda x: tf.exp(x) - 1)])
make = model.make_predict_function
def unlucky():
    step = make()
    def run(batches):
        try:
            return step(batches)
        except tf.errors.OpError as error:
            (cause,) = {line[line.index("No registered") :] for line in error.message.splitlines() if "Expm1" in line}
            roots = f"2 root error(s) found.\\n  (0) OUT_OF_RANGE:  End of sequence\\n  (1) NOT_FOUND:  {cause}"
            raise tf.errors.OutOfRangeError(None, None, roots) from None
    if step.__name__ == "predict_function":
        model.predict_function = run
    return model.predict_function
model.make_predict_function = unlucky
model.predict(x)
"""
    result = probe_program(OPENING + program, environment=metal_environment("2.15"))
    assert result.ids("error") == ["probe.failed", "gpu.missing-kernel"]
    assert result.causes == ["gpu.missing-kernel"]
    assert "it failed: RuntimeError: No registered 'Expm1' OpKernel" in as_text(result)


@pytest.mark.full
@pytest.mark.parametrize(
    ("ending", "code", "words"),
    [
        ("model.fit(x[:, :3], y)", 1, "train.py fails: ValueError"),
        (STEP.replace("@tf.function", "") + "while True:\n    step(x, y)", 3, "trains eagerly, with no tf.function"),
    ],
)
def test_work_that_cannot_be_measured(ending, code, words):
    result = probe_program(OPENING + ending, environment=cpu_environment())
    assert (result.code, words in as_text(result)) == (code, True)


def test_a_crash_gets_its_own_traceback_explained():
    write(".", {"helper.py": "def go():\n    raise ModuleNotFoundError(\"No module named 'tensorflow.contrib'\")"})
    result = probe_program("import os, helper\nos.system('touch data')\nhelper.go()", environment=cpu_environment())
    traceback = result.json["program"]["crash"]
    files = [line.split('"')[1] for line in traceback.splitlines() if line.startswith("  File")]
    assert (result.code, files) == (1, [os.path.abspath("train.py"), os.path.abspath("helper.py")])
    assert len(result.ids("error")) == 2 and "train.py, line 2: touch ..." in as_text(result)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("print('hello')", 3, "train.py ended without training or predicting"),
        ("\ufeffimport sys\r\nsys.exit(0)\r\n", 3, "train.py ended without training or predicting"),
        ("import time\ntime.sleep(999)", 3, "still loading (train.py, line 2) when the budget of 6 s ran out"),
        ("import argparse\np = argparse.ArgumentParser()\np.add_argument('data')\np.parse_args()", 1, "required: data"),
        ("def broken(:", 1, "train.py fails: SyntaxError"),
        ("import os\nos.abort()", 1, "SIGABRT"),
    ],
)
def test_a_program_that_never_comes_to_its_work(text, code, words):
    result = probe_program(text, "--budget", "6s", environment=cpu_environment())
    assert (result.code, words in as_text(result)) == (code, True)


def test_the_python_api_takes_a_program_and_its_arguments():
    Path("train.py").write_text("import sys\nopen('log', 'w')\nraise ValueError(sys.argv[1:])")
    before = contents(".")
    report = tfdoctor.probe(program=Path("train.py"), arguments=["--epochs", "3"], python=cpu_environment().python)
    assert (report.ok, contents(".")) == (False, before)
    assert report.program.crash.endswith("ValueError: ['--epochs', '3']")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"program": "absent.py"}, "No such file"),
        ({"program": "model.keras"}, "goes after --model"),
        ({"program": "junk.ipynb"}, "not a Jupyter notebook"),
        ({"program": "train.py", "batches": [8]}, "--batch does not go with a program"),
        ({"arguments": ["--epochs"]}, "need one"),
    ],
)
def test_bad_input(options, words):
    write(".", {"junk.ipynb": '{"cells": 3}', "train.py": ""})
    with pytest.raises(ValueError, match=words):
        tfdoctor.probe(**options)


@pytest.mark.full
def test_xla_that_compile_did_not_ask_for_is_not_blamed_on_compile():
    stack = "[keras.Input((16,)), layers.Dense(4), layers.Lambda(tf.function(lambda v: v * v, jit_compile=True))]"
    data = "tf.data.Dataset.from_tensor_slices((x, y)).filter(lambda _, label: True).batch(32)"
    result = probe_program(f'{OPENING}model = keras.Sequential({stack})\nmodel.compile("sgd", loss)\nmodel.fit({data})')
    assert (
        "jit_compile=False" not in as_text(result) and "tf.function" in result.finding("xla.fit-fails")["fix"]["text"]
    )
    assert "Could not find compiler" in result.json["placement"][0]["reason"]
    assert [each["steps"] for each in result.json["program"]["epochs"]] == [20]
