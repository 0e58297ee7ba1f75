"""A failure is quoted by its cause, in each of the forms that TensorFlow 2.11, 2.15 and 2.19 give it."""

import pytest

from tfdoctor.collect.live.session import Stopped
from tfdoctor.logs.exceptions import last_words
from tfdoctor.measure.program_bench import crash_of
from tfdoctor.measure.workers import stop_of
from tfdoctor.model.step import Outcome
from tfdoctor.worker import words

GRAPH = "Graph execution error:\n\n"
FRAMES = [f'File "/lib/keras/src/layers/layer.py", line {number}, in call\n' for number in range(200)]
STACK = "Detected at node net/sub defined at (most recent call last):\n" + "".join(f"  {each}\n" for each in FRAMES)
OLD_STACK = "Detected at node 'net/sub' defined at (most recent call last):\n"
OLD_STACK += "".join(f"    {each}      return call(x)\n" for each in FRAMES) + "Node: 'net/sub'\n"
NO_KERNEL = "No registered 'Expm1' OpKernel for 'GPU' devices compatible with node {{node net/sub}}"
KERNELS = "\n\t.  Registered:  device='CPU'; T in [DT_HALF]\n  device='CPU'; T in [DT_FLOAT]\n\n\t [[net/sub]]"
OP = " [Op:__inference_train_function_9]"
ENDED = "OUT_OF_RANGE:  End of sequence\n\t [[{{node IteratorGetNext}}]]"
BOOM = 'ValueError: boom\nTraceback (most recent call last):\n\n  File "a.py", line 7, in gen\n\nValueError: boom\n\n'
IN_A_LAYER = "ValueError: Exception encountered when calling layer 'a' (type Dense)."


def roots(*errors):
    listed = "".join(f"  ({number}) {error}\n" for number, error in enumerate(errors))
    return f"{len(errors)} root error(s) found.\n{listed}0 successful operations.\n0 derived errors ignored.{OP}"


FORMS = {
    "one op": (f"NotFoundError: {GRAPH}{STACK}{NO_KERNEL}{KERNELS}{OP}", f"NotFoundError: {NO_KERNEL}"),
    "2.11": (f"NotFoundError: {GRAPH}{OLD_STACK}{NO_KERNEL}{KERNELS}{OP}", f"NotFoundError: {NO_KERNEL}"),
    "the input's end first": (
        f"OutOfRangeError: {GRAPH}{STACK}{roots(ENDED, f'NOT_FOUND:  {NO_KERNEL}{KERNELS}')}",
        f"OutOfRangeError: {NO_KERNEL}",
    ),
    "only the input's end": (f"OutOfRangeError: {GRAPH}{roots(ENDED, ENDED)}", "OutOfRangeError: End of sequence"),
    "no stack": (
        f"NotFoundError: {GRAPH}Detected at node ReadFile defined at (most recent call last):\n"
        "<stack traces unavailable>\n/nope; No such file or directory\n\t [[{{node ReadFile}}]]",
        "NotFoundError: /nope; No such file or directory",
    ),
    "a generator": (
        f"InvalidArgumentError: {GRAPH}" + roots(*["INVALID_ARGUMENT:  " + BOOM + "\n\t [[{{node PyFunc}}]]"] * 2),
        "ValueError: boom",
    ),
    "eager": (
        "InvalidArgumentError: {{function_node __wrapped__MatMul_device_/device:GPU:0}} Wrong size [Op:MatMul]",
        "InvalidArgumentError: Wrong size [Op:MatMul]",
    ),
    "indented": (
        "RuntimeError: Error(s) in loading state_dict for Linear:\n\tsize mismatch for weight",
        "RuntimeError: Error(s) in loading state_dict for Linear: size mismatch for weight",
    ),
    "AutoGraph": (
        f"ValueError: in user code:\n\n    {FRAMES[0]}        return step(x)\n\n    {IN_A_LAYER}\n    \n"
        "    \x1b[1mWrong size\x1b[0m\n    \n    Call arguments received by layer 'a':\n      • training=False\n",
        f"{IN_A_LAYER} Wrong size",
    ),
}


@pytest.mark.parametrize(("error", "cause"), FORMS.values(), ids=FORMS)
def test_check_and_probe_quote_the_cause(error, cause):
    printed = f"Traceback (most recent call last):\n  {FRAMES[0]}tensorflow.python.framework.errors_impl.{error}"
    stopped = Stopped("gpu", Outcome("raised", error=words.both_ends(error, 8000), output=printed))
    quoted = {stopped.failure().error, stop_of(stopped).detail, last_words(printed), last_words(crash_of(stopped))}
    assert quoted == {cause}


@pytest.mark.parametrize("form", ["one op", "2.11", "the input's end first"])
def test_a_traceback_that_lost_its_head_keeps_its_cause(form):
    assert last_words(words.last_lines(FORMS[form][0], 7000)) == NO_KERNEL


@pytest.mark.parametrize("before", ["", f"loading\n{ENDED}\n", "ValueError: caught, and printed\n"])
def test_a_native_crash_is_quoted_by_its_signal(before):
    assert last_words(f"{before}killed by SIGABRT while training\n") == "killed by SIGABRT while training"


def test_an_exception_of_any_name_keeps_its_message():
    error = f"BadShape: in user code:\n\n    {FRAMES[0]}        raise bad\n\n    BadShape: needs 3 channels\n"
    assert stop_of(Stopped("cpu", Outcome("raised", error=error))).detail.endswith("code: BadShape: needs 3 channels")


def test_a_long_message_keeps_its_last_line():
    error = f"ImportError: dlopen(a.so): Library not loaded\n  Referenced from: {'/lib' * 100}\n  Reason: not arm64"
    stopped = Stopped("cpu", Outcome("raised", error=error))
    for quoted, most in ((stopped.failure().error, 300), (stop_of(stopped).detail, 400)):
        assert quoted.startswith("ImportError: dlopen(a.so): Library not loaded") and len(quoted) <= most
        assert quoted.endswith("… Reason: not arm64")
