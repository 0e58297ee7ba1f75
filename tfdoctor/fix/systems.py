"""Asks the planner for each Mac that a project's file serves. One answer does for as many as it can."""

from collections.abc import Iterator, Sequence
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.other_systems import errors
from tfdoctor.checks.runner import judge
from tfdoctor.fix.edits import Edit, edit_for
from tfdoctor.fix.plan import causes
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.findings import Finding
from tfdoctor.model.packages import APPLE_PLUGIN, TENSORFLOW
from tfdoctor.model.pins import LineChange
from tfdoctor.model.remedies import MarkLines
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.pins.answers import Answer
from tfdoctor.pins.grid import Grid
from tfdoctor.pins.merge import merged
from tfdoctor.pins.snapshot import with_unresolved_pins
from tfdoctor.pins.systems import ARM, OTHER, System


def translated(findings: Sequence[Finding], snapshot: Snapshot, matrices: Matrices) -> tuple[list[Finding], Snapshot]:
    """What is left to plan for, once a file asks for TensorFlow by the name that this Mac has it under."""
    if (written := snapshot.own_file) and snapshot.backend_name == TENSORFLOW:
        grid = Grid(snapshot, matrices)
        mac = next((s for s in grid.asked_about() if s.kind == grid.first.kind and grid.has_wheel(s, {})), grid.first)
        policy = replace(snapshot.policy, python=snapshot.policy.python or written.promised_pythons)
        if answer := grid.translated(mac, {}):
            snapshot = replace(grid.snapshot(mac, answer), target=snapshot.target, policy=snapshot.policy)
            left = causes(judge(snapshot, matrices))
            findings = [*left, *(replace(f, remedy=MarkLines()) for f in findings if f.id not in {e.id for e in left})]
        snapshot = replace(snapshot, written=written, policy=policy)
    return list(findings), with_unresolved_pins(snapshot)


def changes_for(edit: Optional[Edit], snapshot: Snapshot, matrices: Matrices) -> Optional[list[LineChange]]:
    """None if the edit is of a package that the file takes from an address."""
    wheels = bool(edit and edit.moves and edit.goal.plugin)
    grid = Grid(snapshot, matrices, edit.goal.platform if edit else None, wheels)
    first, seed = grid.first, grid.translated(System.of(snapshot.platform), {})
    if edit:
        seed = grid.with_edit(first, seed, edit.gone, edit.install, edit.goal.stack)
    if any(line.origin == "direct" and line.name in seed for line in grid.own(first)):
        return None
    if not grid.on_tensorflow:  # the matrix says too little of its wheels to tell the Pythons apart
        return merged(grid, {system: seed if system.kind == first.kind else {} for system in grid.systems})
    return merged(grid, _answers(grid, seed, matrices))


def _answers(grid: Grid, seed: Answer, matrices: Matrices) -> dict[System, Answer]:
    answers = {grid.first: seed if grid.first.kind == OTHER else _mended(grid, grid.first, seed, matrices)}
    for mac in (mac for mac in grid.macs if mac != grid.first):
        for each in (grid.translated(mac, answer) for answer in _candidates(grid, mac, answers, matrices)):
            if (
                grid.tensorflow(mac, each)
                and grid.installs(mac, each)
                and not errors(grid.snapshot(mac, each), matrices)
            ):
                answers[mac] = each
                break
    return answers


def _candidates(grid: Grid, mac: System, answers: dict[System, Answer], matrices: Matrices) -> Iterator[Answer]:
    first = answers[grid.first]
    own: Answer = {APPLE_PLUGIN: None} if grid.gives_up_plugin(first) and grid.first.kind in (ARM, mac.kind) else {}
    if followed := grid.followed(mac, first):
        yield {**followed, **own}
    if mac.kind != ARM and not grid.installs(mac, {}):  # it has no plugin to lose, so it need not differ
        alike = (answers[other] for other in mac.nearest(answers) if other.kind == mac.kind)
        yield from ({**answer, **own} for answer in alike if grid.series(mac, answer) <= grid.series(mac, own))
    yield own
    if grid.tensorflow(mac, {}):
        yield from ({**answers[other], **own} for other in mac.nearest(answers))
    if grid.is_meant_for(mac) and grid.can_serve(mac, first):
        yield _mended(grid, mac, own, matrices)


def _mended(grid: Grid, mac: System, answer: Answer, matrices: Matrices) -> Answer:
    """Within the file's range for TensorFlow, if that can be. On Intel few Macs have a GPU that the plugin can use."""
    for _ in range(3):  # one fault can hide another
        answer = grid.translated(mac, answer)
        snapshot = grid.snapshot(mac, answer)
        findings = causes(judge(snapshot, matrices))
        ranges = [f"tensorflow{line.ranges}" for line in grid.tensorflow(mac, answer)]
        policy = replace(snapshot.policy, python=f"=={mac.python}.*", requires=(*snapshot.policy.requires, *ranges))
        gpu = None if mac.kind == ARM or mac == grid.first else False
        if not (edit := edit_for(findings, with_unresolved_pins(replace(snapshot, policy=policy)), matrices, gpu)):
            break
        answer = grid.with_edit(mac, answer, edit.gone, edit.install, edit.goal.stack)
    return answer
