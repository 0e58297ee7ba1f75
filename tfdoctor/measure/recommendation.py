"""From the rows of a table of backends to the one to use. Pure."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean
from typing import Optional

from tfdoctor.knowledge.backends import place
from tfdoctor.measure.statistics import LEVEL, faster
from tfdoctor.model.measurements import Backend, Device, Measurement, Size
from tfdoctor.model.table import Recommendation, Row

Choice = tuple[Backend, Device]
Times = dict[tuple[str, Size], Measurement]

_SOUND = ("reference", "right", "cured")
_HOME = "tensorflow"


def recommend(rows: Sequence[Row]) -> Optional[Recommendation]:
    """The fastest of those that are sound on every workload. To leave TensorFlow, the gain must be beyond doubt."""
    times = _comparable(rows)
    ranked = sorted(times, key=lambda choice: geometric_mean(each.step_ms for each in times[choice].values()))
    if not ranked:
        return None
    best, home = ranked[0], next((choice for choice in ranked if choice[0] == _HOME), None)
    chosen = home if home and not _beats(times[best], times[home]) else best
    rival = home if home and chosen != home else next((choice for choice in ranked if choice != chosen), None)
    verb = "Stay with" if chosen == home else "Move to" if home else "Use"
    sentences = [f"{verb} {place(*chosen)}.", _lead(chosen, rival, times)]
    if len(times[chosen]) > 1 and rival:
        sentences += ["That is the geometric mean over the table.", *_exceptions(times[chosen], rows)]
    if any(row.backend == chosen[0] and _is_uncompared(row) for row in rows):
        sentences.append("Its numbers could not be compared with another backend's.")
    return Recommendation(*chosen, " ".join([*sentences, _passed_over(times[chosen], rows)]).strip())


def _is_uncompared(row: Row) -> bool:
    return (row.device, row.verdict) == ("cpu", "unproven")


def _is_sound(row: Row) -> bool:
    """A CPU that cannot be compared is trusted as far as the reference is. A GPU has to show that it is right."""
    return row.verdict in _SOUND or _is_uncompared(row)


def _passed_over(chosen: Times, rows: Sequence[Row]) -> str:
    for row in rows:
        if not _is_sound(row) and row.measurement and _outruns(row.measurement, chosen):
            name = place(row.backend, row.device)
            return f"{name} is faster for {row.workload}, but its numbers are not known to be right."
    return ""


def _comparable(rows: Sequence[Row]) -> dict[Choice, Times]:
    """For each sound choice, its times at the sizes that all of them ran."""
    unsound = {(row.backend, row.device) for row in rows if not _is_sound(row)}
    times: dict[Choice, Times] = {}
    for row in rows:
        if row.measurement and (row.backend, row.device) not in unsound:
            times.setdefault((row.backend, row.device), {})[row.workload, row.measurement.size] = row.measurement
    shared = [case for case in next(iter(times.values()), {}) if all(case in each for each in times.values())]
    return {choice: {case: each[case] for case in shared} for choice, each in times.items() if shared}


def _gain(ours: Times, theirs: Times) -> float:
    return geometric_mean(theirs[case].step_ms / ours[case].step_ms for case in ours)


def _beats(ours: Times, theirs: Times) -> bool:
    """Backends are timed one after the other, so the margin is wider than between two devices that take turns."""
    proven = any(faster(theirs[case].samples_ms, ours[case].samples_ms) == "gpu" for case in ours)
    return proven and _gain(ours, theirs) >= LEVEL


def _outruns(measurement: Measurement, chosen: Times) -> bool:
    case = measurement.workload, measurement.size
    return case in chosen and _beats({case: measurement}, chosen)


def _lead(chosen: Choice, rival: Optional[Choice], times: dict[Choice, Times]) -> str:
    if not rival:
        return "Nothing else was both right and timed."
    gain, name = _gain(times[chosen], times[rival]), place(*rival)
    if _beats(times[chosen], times[rival]):
        return f"It is {gain:.1f}× as fast as {name}, {'its best' if rival[0] == _HOME != chosen[0] else 'the next'}."
    if max(gain, 1 / gain) < LEVEL:
        return f"{name} is about as fast."
    seeming = f"It seems {gain:.1f}× as fast as {name}" if gain > 1 else f"{name} seems {1 / gain:.1f}× as fast"
    return f"{seeming}, but the timings are too noisy to tell."


def _exceptions(chosen: Times, rows: Sequence[Row]) -> Iterator[str]:
    for (workload, size), ours in chosen.items():
        rivals = [
            (each.step_ms, place(row.backend, row.device))
            for row in rows
            if _is_sound(row) and (each := row.measurement) and _outruns(each, {(workload, size): ours})
        ]
        if rivals:
            step_ms, name = min(rivals)
            yield f"For {workload} at {size.label()}, {name} is {ours.step_ms / step_ms:.1f}× as fast as it."
