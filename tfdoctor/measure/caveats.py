"""What the timings of a table of backends do not show, and its recommendation must say. Pure."""

from collections.abc import Mapping, Sequence
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.backends import title
from tfdoctor.measure.calls import Reading
from tfdoctor.model.measurements import TOO_LONG, Backend, ProbeRun
from tfdoctor.model.phrases import listed
from tfdoctor.model.table import BackendTable, Entrant, Row

_MOST_TIES = 3
_NOT_RUN = (
    "The program's callbacks and the code after its first `fit`, `train_on_batch` or `predict` were not run, only read "
    "for what needs TensorFlow: run it to its end once before you move."
)


def qualified(table: BackendTable, readings: Mapping[Backend, Reading]) -> BackendTable:
    if not (chosen := table.recommendation):
        return table
    timed = [each for each in table.backends if each.state == "measured"]
    # One that refused the work has said why, and more time would not change that.
    untimed = [each for each in table.backends if each.state == "unmeasured" and (each.run or _was_interrupted(table))]
    if untimed and len(timed) == 1:
        undecided = f"Nothing was compared: only {title(chosen.backend)} was timed. {_why_not(untimed)}"
        return replace(table, recommendation=None, undecided=undecided)
    sentences = [chosen.reason, _why_not(untimed)] if untimed else [chosen.reason]
    if ties := readings[chosen.backend].ties:
        named = "; ".join(ties[:_MOST_TIES]) + "; and more" * (len(ties) > _MOST_TIES)
        sentences.append(f"But first see to what ties it to TensorFlow, or it will likely fail there: {named}.")
    alone = len(timed) == 1 and any(each.state == "failed" for each in table.backends)
    return replace(
        table,
        recommendation=replace(chosen, reason=" ".join(sentences)),
        written_for=chosen.backend if alone and readings[chosen.backend].native else None,
    )


def _was_interrupted(table: BackendTable) -> bool:
    return any(each.run and each.run.interrupted for each in table.backends)


def _why_not(untimed: Sequence[Entrant]) -> str:
    names = listed([title(each.backend) for each in untimed])
    if all(_ran_out_of_time(each.run) for each in untimed):
        return f"The time ran out before {names} could be timed: pass a larger --budget."
    return f"{names} could not be timed."


def too_soon_to_judge(runs: Mapping[Backend, ProbeRun], rows: Sequence[Row]) -> bool:
    """Whether a program that was timed nowhere may yet be written for a backend that was cut short."""
    others = (run for name, run in runs.items() if name != "tensorflow")
    return not any(row.measurement for row in rows) and any(run.interrupted or _ran_out_of_time(run) for run in others)


def _ran_out_of_time(run: Optional[ProbeRun]) -> bool:
    if not run or run.interrupted:
        return False
    return any(stop.cause == "budget" for stop in run.stops) or TOO_LONG in run.left_out.values()


def with_program_notes(table: BackendTable, readings: Sequence[Reading]) -> BackendTable:
    """On the recommended backend's entrant, as they are about following that advice."""
    if not (chosen := table.recommendation):
        return table
    notes = [_NOT_RUN] * (chosen.backend != "tensorflow" and not table.written_for)
    notes += [
        f"The program sets KERAS_BACKEND ({where}), which would overrule the lines to paste: take that out."
        for where, value in dict.fromkeys(each for reading in readings for each in reading.sets_backend)
        if value != chosen.backend
    ]
    entrants = (
        replace(each, notes=(*notes, *each.notes)) if each.backend == chosen.backend else each
        for each in table.backends
    )
    return replace(table, backends=tuple(entrants))
