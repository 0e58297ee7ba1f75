"""Judges the probe of a user's program. These run for `tfdoctor probe` only, so the module has no CHECKS."""

import re
from collections.abc import Iterator
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.numbers import RANDOM, SEEDED
from tfdoctor.checks.probe import WRONG
from tfdoctor.knowledge.workarounds import code_for, named
from tfdoctor.logs.exceptions import last_words
from tfdoctor.model.findings import Area, Finding, Fix, Kind, Severity
from tfdoctor.model.measurements import ProbeRun
from tfdoctor.model.program import Goal, ProgramRun

CRASHED = Kind(
    "program.crashed",
    Area.PROBE,
    Severity.ERROR,
    "The program fails before or at its first step",
    "Nothing could be measured.",
    "Mend what its traceback shows, and probe it again. Its own arguments go after `--`.",
)
WAITS = Kind(
    "program.input-bound",
    Area.PROBE,
    Severity.WARNING,
    "The device mostly waits for the input pipeline",
    "A faster device or a smaller model would gain little.",
    "Do the slow preparation once and save its results, or make batches with tf.data and a parallel `map`.",
)
RETRACES = Kind(
    "program.retracing",
    Area.PROBE,
    Severity.WARNING,
    "The step is traced again and again",
    "Each trace builds and optimises a new graph, which takes far longer than a step. The graphs pile up in memory.",
    "Pass tensors in place of Python numbers, and pad batches to one shape or give `tf.function` an `input_signature`.",
)
EAGER = Kind(
    "program.eager",
    Area.PROBE,
    Severity.WARNING,
    "The step runs eagerly",
    "Python starts each op by itself, which is slow for all but large ops, and slowest on a GPU.",
    "Put the step in a function under `@tf.function`, and probe it again.",
)

_MISSED = " If it fails only here, it likely needs a line that was skipped: run that yourself first."
_ABSENT = (
    "Name the environment that you train in with `--python`. If this is the one, install what is missing: for "
    "TensorFlow or Keras, `tfdoctor fix` gives the command."
)
_FOR_ARRAYS = "Keras gathers each batch from the arrays. Store them in the type that the model takes, and no larger."
_UNMEASURED = {
    "end": "{name} ended without training or predicting: it never came to `fit`, `predict` or a loop around a "
    "`tf.function`. If it needs arguments for that, pass them after `--`",
    "eager-loop": "a loop with no `tf.function` cannot be repeated, so it was not checked or timed",
    "graph-loop": "the `tf.function` at {where} takes a whole dataset. Loop over that in Python, around a "
    "`tf.function` for one step, to have it checked and timed",
    "other-backend": "{name} runs Keras on another backend than TensorFlow, so name that with `--backend`",
}


def judge_program(program: ProgramRun, run: ProbeRun, measured: bool) -> Iterator[Finding]:
    if program.crash and not measured:
        error = last_words(program.crash)
        fix = _ABSENT if re.search(r"No module named '\w+'", error) else CRASHED.fix
        yield CRASHED.found(f"{program.name} fails: {error}", {}, fix=fix + _MISSED * bool(program.skipped))
    if program.fault:
        yield _wrong(program, run)
    if faults := program.random_faults:
        yield (RANDOM if "random numbers" in faults else SEEDED).found(
            f"{program.name} draws random numbers in a way that is faulty on this GPU",
            {"found": "\n".join(faults.values())},
            fix="`tfdoctor check` gives the cure that works here.",
            code="",
        )
    if (epoch := program.epoch) and program.input_bound:
        summary = f"The {epoch.device.upper()} waits for the input for {epoch.waiting:.0%} of each step"
        kind = replace(WAITS, fix=_FOR_ARRAYS) if program.input == "arrays" else WAITS
        yield _with_remedy(kind, summary, program, "input")
    if program.retraces:
        summary = "The step was traced {} times in {} steps".format(*program.retraces)
        yield _with_remedy(RETRACES, summary, program, "retracing")
    if program.reached == "eager-loop":
        yield EAGER.found(f"{program.name} trains eagerly, with no tf.function ({program.where})", {})
    elif program.eager and program.best("eager"):
        yield _with_remedy(EAGER, "The step runs eagerly, op by op", program, "eager")


def explained(known: Finding, program: ProgramRun, run: ProbeRun) -> Finding:
    """A log does not show who asked for XLA. Here it is known whether `compile` did."""
    if known.id != "xla.fit-fails" or program.xla or run.versions.get("keras", "").startswith("2.11"):
        return known
    summary = "A part of the step is compiled with XLA, which the Metal plugin lacks"
    fix = "Take `jit_compile=True` off its `tf.function`, or replace the layer that the log names, or use the CPU."
    return replace(known, summary=summary, fix=Fix(fix))


def _wrong(program: ProgramRun, run: ProbeRun) -> Finding:
    where = f", first in {program.first_difference}" if program.first_difference else ""
    summary, found = (
        f"The GPU computes {program.name} wrongly{where}",
        {"found": f"On its own batches, {program.fault}."},
    )
    if not (cures := named(run.workarounds)):
        return WRONG.found(summary, {**found, "cure": "No workaround that was tried made it right."})
    lasting = "".join(f" `tfdoctor fix --apply` sets {each.settings} for good." for each in cures if each.variables)
    return WRONG.found(
        summary,
        {**found, "cure": " ".join(f"{each.title}. {each.cost}" for each in cures)},
        effect="As it stands, it gives a wrong model or wrong predictions on the GPU, with no error.",
        fix=f"Start it with these lines. Under them the same batches came out right, and the GPU was timed.{lasting}",
        code=code_for(cures),
    )


def _with_remedy(kind: Kind, summary: str, program: ProgramRun, goal: Goal) -> Finding:
    if not (best := program.best(goal)):
        return kind.found(summary, {})
    return kind.found(summary, {}, fix=f"Measured {best.gain:.1f}× as fast. {best.text}", code=best.code)


def unmeasured(program: ProgramRun, run: ProbeRun, measured: bool) -> Optional[str]:
    """Why the three questions were not all answered, if no finding says so."""
    if run.interrupted:
        return "the probe was interrupted"
    if program.reached in _UNMEASURED:
        return _UNMEASURED[program.reached].format(name=program.name, where=program.where)
    late = [stop for stop in run.stops if stop.cause == "budget"]
    more = f"when the budget of {round(run.budget_seconds or 0, 1):g} s ran out. Pass a larger --budget"
    if late and program.reached == "nothing":
        return f"{program.name} was still loading{f' ({program.where})' * bool(program.where)} {more}"
    if late:
        return f"the {late[0].device.upper()} was still {late[0].detail.partition(' while ')[2] or 'busy'} {more}"
    return None if measured or program.crash else "no step was timed"
