"""Merges the answers for several systems into one file, in which markers give each system its own."""

from collections.abc import Iterator, Mapping
from typing import Optional

from msgspec.structs import replace

from tfdoctor.model.packages import PLUGINS, TENSORFLOW
from tfdoctor.model.pins import Line, LineChange
from tfdoctor.pins.answers import STACK, Answer, added, answered, named
from tfdoctor.pins.grid import Grid
from tfdoctor.pins.spelling import own_marker, respelt
from tfdoctor.pins.systems import OTHER, System, narrowed


def merged(grid: Grid, answers: Mapping[System, Answer]) -> list[LineChange]:
    """A line that no answer touches is left alone."""
    fates: dict[Line, dict[System, Optional[Line]]] = {}
    wanted: dict[Line, list[System]] = {}
    for system, answer in _for_all(grid, answers).items():
        own = grid.own(system)
        for line, fate in zip(own, answered(own, answer)):
            fates.setdefault(_as_written(line), {})[system] = fate and _as_written(fate)
        for line in added(own, answer):
            wanted.setdefault(line, []).append(system)
    new = {line: list(_split(line, fates[line])) for line in map(_as_written, grid.counted) if line in fates}
    loose = [replace(e, marker=narrowed("", its, set(grid.systems) - set(its))) for e, its in wanted.items()]
    unwritten = [line for old in new if not old.place for line in new[old] if line.ranges or grid.leaving_conda]
    return _with_loose_lines({**{line: [] for line in grid.leaving_conda}, **new}, unwritten + loose, _anchor(grid))


def _with_loose_lines(new: dict[Line, list[Line]], loose: list[Line], anchor: Line) -> list[LineChange]:
    placed = [respelt(replace(line, place=anchor.place, table=anchor.table), anchor) for line in loose]
    if anchor in new:
        new[anchor] += placed
    ending = [LineChange(None, tuple(placed))] if placed and anchor not in new else []
    return [*ending, *(LineChange(old, tuple(lines)) for old, lines in new.items() if old.place and lines != [old])]


def _for_all(grid: Grid, answers: Mapping[System, Answer]) -> dict[System, Answer]:
    macs = {mac: answers[mac] if mac in answers else _of_a_neighbour(grid, mac, answers) for mac in grid.macs}
    others = {other: _elsewhere(grid, other, answers, macs) for other in grid.systems if other not in macs}
    # conda's own lines cannot have markers.
    conda, first = {line.name for line in grid.counted if line.origin == "conda"}, answers[grid.first]
    common = {name: ranges for name, ranges in first.items() if name in conda}
    return {
        system: {**{name: ranges for name, ranges in answer.items() if name not in conda}, **common}
        for system, answer in {**macs, **others}.items()
    }


def _of_a_neighbour(grid: Grid, mac: System, answers: Mapping[System, Answer]) -> Answer:
    """The file cannot be installed on this Mac whatever it says, so it says what keeps the markers short."""
    if not grid.tensorflow(mac, {}) or grid.installs(mac, {}):
        return {}
    absent = () if named(grid.own(mac), PLUGINS) else PLUGINS
    answer = {name: ranges for name, ranges in answers[mac.nearest(answers)[0]].items() if name not in absent}
    # Half a cure would be a new fault: a TensorFlow that the author ruled out, and no way to install it.
    old, new = ({line.ranges for line in grid.tensorflow(mac, each)} for each in ({}, answer))
    return answer if new and (new == old or not grid.has_wheel(mac, answer)) else dict.fromkeys(PLUGINS)


def _elsewhere(grid: Grid, other: System, answers: Mapping[System, Answer], macs: Mapping[System, Answer]) -> Answer:
    """What a TensorFlow needs of other packages it needs on every system that asks for the same TensorFlow."""
    own = grid.translated(other, {})
    if grid.first.kind == OTHER:
        alike = grid.tensorflow(other, {}) == grid.tensorflow(grid.first, {})
        return {**own, **answers[grid.first]} if alike else own
    mac = System(grid.first.kind, other.python)
    if grid.one_kind:
        return macs[mac]
    if (there := grid.tensorflow(mac, macs[mac])) and own.get(TENSORFLOW) is not None:
        own = {**own, TENSORFLOW: there[0].ranges}  # it had no TensorFlow of its own to keep
    alike = {e.ranges for e in grid.tensorflow(other, own)} == {e.ranges for e in there}
    if not (grid.on_tensorflow and there and alike):
        return own
    unshared = {line.name for line in set(grid.own(mac)) ^ set(grid.own(other))}
    return {**own, **{n: r for n, r in macs[mac].items() if r is not None and n not in (*STACK, *unshared)}}


def _anchor(grid: Grid) -> Line:
    """The line that new ones follow, or failing that, one that only says which list they end."""
    lines = [*reversed(grid.own(grid.first)), *grid.counted]
    if asked := [line for line in named(lines, STACK) if line.place and line.origin == "index"]:
        return _as_written(asked[0])
    written, poetry = grid.written, ("tool", "poetry", "dependencies")
    if any(line.table == poetry for line in written.lines):
        return Line("", place=written.path, table=poetry, text='version = "*"')
    return Line("", place=written.path, table=("project", "dependencies") if written.is_project else ())


def _as_written(line: Line) -> Line:
    """Several extras may bring one line in, each with a marker of its own."""
    return replace(line, group="", marker=own_marker(line) if line.text else line.marker)


def _split(line: Line, fates: Mapping[System, Optional[Line]]) -> Iterator[Line]:
    for fate in dict.fromkeys(filter(None, fates.values())):
        wanted = [system for system in fates if fates[system] == fate]
        marker = narrowed(line.marker, wanted, set(fates) - set(wanted))
        yield line if (fate, marker) == (line, line.marker) else respelt(replace(fate, marker=marker), line)
