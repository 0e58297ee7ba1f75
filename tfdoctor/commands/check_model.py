"""`tfdoctor check --model`: what Apple's plugin would do to the user's own model."""

from collections.abc import Sequence
from typing import Optional, Union

from msgspec.structs import replace

from tfdoctor.collect.environment import read_environment
from tfdoctor.collect.live.model_graphs import Answer, Trace, read_model
from tfdoctor.collect.live.runtime import read_runtime
from tfdoctor.commands.check import check_snapshot
from tfdoctor.commands.probe_request import checked_model, checked_program, example_shape
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.logs.exceptions import last_words
from tfdoctor.model.base import InputError, Unavailable
from tfdoctor.model.graphs import Traced
from tfdoctor.model.policy import Policy
from tfdoctor.model.progress import Progress, silent
from tfdoctor.model.report import Report
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.supervise.worker import DEFAULT_TIMEOUT


def check_model(
    model: str,
    python: Optional[str],
    policy: Policy,
    *,
    shapes: Sequence[str] = (),
    arguments: Sequence[str] = (),
    mac: Optional[Snapshot] = None,
    deep: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress = silent,
) -> Report:
    """`python` traces it. `mac` is what a pin file describes, in place of that Python's own plugin."""
    call = _call(model, shapes, arguments)
    progress("Reading the environment")
    here = read_environment(python, policy)
    traced = _traced(model, read_model(call, here, timeout, progress))
    if mac is None and here.platform.mac:
        runtime = read_runtime(here, load_matrices(policy.matrices), deep=deep, timeout=timeout, progress=progress)
        here = replace(here, runtime=runtime)
    return check_snapshot(replace(mac or here, model=traced))


def _call(model: str, shapes: Sequence[str], arguments: Sequence[str]) -> Trace:
    sides = tuple(tuple(example_shape(text)) for text in shapes)
    if model.lower().endswith((".py", ".ipynb")):
        return Trace(checked_program(model), "", sides, tuple(arguments))
    if arguments:
        raise InputError(f"{arguments[0]}: arguments are for a program, and --model {model} is not one")
    return Trace(*checked_model(model, "pass model.keras, model.h5, file.py:function, a script or a notebook"), sides)


def _traced(model: str, answer: Union[Answer, Unavailable]) -> Union[Traced, Unavailable]:
    """A fault of the environment leaves the report incomplete. One of the model is bad input."""
    if isinstance(answer, Unavailable):
        return answer
    if answer.traced is None:
        problem = f"it stops by itself, with {last_words(answer.problem)}" if answer.crashed else answer.problem
        raise InputError(f"--model {model}: {problem}")
    return answer.traced
