"""`tfdoctor fix`: the plan for a report, and carrying it out."""

import os
from collections.abc import Callable
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.cures import can_last
from tfdoctor.checks.repair import INTERRUPTED
from tfdoctor.collect.environment import read_environment
from tfdoctor.collect.installed.backend import with_backend
from tfdoctor.commands.undo import PLANNED_AGAIN, Objection, undo_last
from tfdoctor.fix.apply import apply, refusal
from tfdoctor.fix.cures import asked_for
from tfdoctor.fix.edits import Edit, edit_for
from tfdoctor.fix.installers import Operation, operations
from tfdoctor.fix.lasting import make_cures_last, seen_to_cure
from tfdoctor.fix.plan import causes, with_plan
from tfdoctor.fix.undo import undo_command
from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.knowledge.workarounds import workarounds
from tfdoctor.model.base import Unavailable
from tfdoctor.model.findings import Severity
from tfdoctor.model.packages import PLUGINS
from tfdoctor.model.phrases import listed
from tfdoctor.model.plan import Attempt, Plan
from tfdoctor.model.progress import Progress, silent
from tfdoctor.model.report import Report, Status
from tfdoctor.model.snapshot import Snapshot

_MOST_PLANS = 5


def plan_fix(checked: Report, *, cpu_only: bool = False) -> Report:
    """The result of `check` as one of `fix`. Changes nothing."""
    matrices = load_matrices(checked.snapshot.policy.matrices if checked.snapshot else ())
    return replace(with_plan(checked, matrices, cpu_only=cpu_only, home=os.path.expanduser("~")), command="fix")


def apply_fix(
    planned: Report,
    *,
    cpu_only: bool,
    objection: Objection,
    check_again: Callable[[], Report],
    progress: Progress = silent,
) -> Report:
    """Carries out the plan of a report that was just made on this machine.

    After an interrupted repair, the plan is to undo that. What `check` then finds gets a plan of its own.
    """

    def examine() -> Report:
        return plan_fix(check_again(), cpu_only=cpu_only)

    if INTERRUPTED.id not in [finding.id for finding in causes(planned)]:
        return _agree_and_repair(planned, cpu_only, objection, examine, progress)
    undone = undo_last(_snapshot(planned), objection, progress, sparing=True).attempt
    assert undone
    if undone.outcome in ("refused", "stranded"):
        return _with_plan(planned, attempt=undone)
    undone = replace(undone, commands=(undo_command(_snapshot(planned).target.path, os.path.expanduser("~")),))

    def objection_after_undoing(report: Report) -> Optional[str]:
        return objection(_with_plan(report, attempt=undone))

    report = _agree_and_repair(examine(), cpu_only, objection_after_undoing, examine, progress)
    attempt = report.plan.attempt if report.plan else None
    if attempt is None:
        return _with_plan(report, attempt=replace(undone, outcome="unhealed" if report.exit_code else "healed"))
    outcome = "restored" if attempt.outcome == "untouched" else attempt.outcome
    return _with_plan(report, attempt=replace(attempt, outcome=outcome, commands=(*undone.commands, *attempt.commands)))


def _agree_and_repair(
    planned: Report, cpu_only: bool, objection: Objection, examine: Callable[[], Report], progress: Progress
) -> Report:
    for _ in range(_MOST_PLANS):
        before = _snapshot(planned)
        edit = edit_for(causes(planned), before, load_matrices(before.policy.matrices), False if cpu_only else None)
        if reason := refusal(before, edit):
            return _with_plan(planned, attempt=Attempt("refused", reason))
        to_run = operations(edit, before) if edit else []
        if not to_run and not seen_to_cure(planned):
            return _with_cures_left(planned)
        if reason := objection(_with_steps_left(planned)):
            return _with_plan(planned, attempt=Attempt("refused", reason))
        if _still_so(before):
            return _repair(planned, edit, to_run, examine, progress)
        planned = _with_plan(examine(), notes=(PLANNED_AGAIN,))
    return _with_plan(planned, attempt=Attempt("refused", "something else keeps changing this environment"))


def _still_so(before: Snapshot) -> bool:
    """The question may have waited for hours, and `check` itself takes long enough for an install."""
    now = read_environment(before.target.python or before.target.path, before.policy)
    sections = ("platform", "packages", "layout", "interrupted_repair")
    return all(getattr(now, section) == getattr(before, section) for section in sections)


def _repair(
    planned: Report, edit: Optional[Edit], to_run: list[Operation], examine: Callable[[], Report], progress: Progress
) -> Report:
    before, home, latest = _snapshot(planned), os.path.expanduser("~"), planned

    def verify() -> Attempt:
        nonlocal latest
        cured = make_cures_last(examine() if to_run else planned, examine, home=home, progress=progress)
        latest = _with_choice_left(_with_cures_left(_with_project_steps(cured.report, planned)))
        reason = cured.failure or _shortfall(planned, latest, edit)
        trades = (*(edit.trades if edit else ()), *cured.trades)
        return Attempt("unhealed" if reason else "healed", reason, commands=cured.commands, trades=trades)

    # The commands also name TensorFlow, to hold it still, and may add pip.
    held = [before.tensorflow.name] if before.tensorflow else []
    asked = [*edit.remove, *edit.install, *held, "pip", "setuptools"] if edit else []
    attempt = apply(to_run, before, verify, asked=asked, home=home, progress=progress)
    return _with_plan(planned if attempt.outcome in ("untouched", "restored") else latest, attempt=attempt)


def _with_steps_left(report: Report) -> Report:
    plan = report.plan or Plan()
    left = [str(number) for number, step in enumerate(plan.steps, 1) if step.manual]
    note = f"`--apply` leaves step{'s' * (len(left) > 1)} {listed(left)} to you."
    return _with_plan(report, notes=(*plan.notes, note)) if left else report


def _with_cures_left(report: Report) -> Report:
    """Says why a cure's file is not written."""
    snapshot = _snapshot(report)
    if not isinstance(snapshot.runtime, Unavailable):
        return report
    instead = "" if snapshot.platform.foreign else ", or apply the plan again without --static"
    left = (
        f"`--apply` leaves the file that sets {each.settings} to you: it keeps that only after seeing it work, and "
        f"{snapshot.runtime.reason}. Run that step's command yourself{instead}."
        for each in map(workarounds().__getitem__, asked_for(causes(report)))
        if can_last(each, snapshot)
    )
    return _with_plan(report, notes=tuple(left))


def _with_choice_left(report: Report) -> Report:
    """`--backend` says what to mend. It does not change what Keras takes."""
    mended = _snapshot(report)
    own = with_backend(replace(mended, backend=None))
    taken = (own.backend and own.backend.wanted) or own.backend_name
    if own.backend == mended.backend or taken == mended.backend_name:
        return report
    name = mended.backend_name
    note = f"Keras still takes {title(taken)} by itself. For {title(name)}, run `export KERAS_BACKEND={name}` first."
    return _with_plan(report, notes=(*(report.plan or Plan()).notes, note))


def _with_project_steps(after: Report, before: Report) -> Report:
    """No finding is left to ask for them, but the project's next sync would still undo the repair."""
    plan, due = after.plan or Plan(), [step for step in (before.plan or Plan()).steps if step.project]
    return replace(after, plan=replace(plan, steps=tuple(dict.fromkeys([*due, *plan.steps]))))


def _shortfall(before: Report, after: Report, edit: Optional[Edit]) -> str:
    """Success is what `check` says now, not that the installers ended well."""
    if left := _faults_left(before, after, edit.served if edit else []):
        return left
    if after.status is Status.INCOMPLETE:
        reason = next(skip.reason for skip in after.skipped if not skip.expected)
        return f"`check` could not confirm the repair: {reason}."
    plugins = [package.name for package in _snapshot(after).copies(*PLUGINS) if edit and package.name in edit.gone]
    return f"{', '.join(plugins)} is still installed." if plugins else ""


def _faults_left(before: Report, after: Report, served: list[str]) -> str:
    aimed_at = {f.id for f in before.findings if (f.caused_by or f.id) in served}
    if lasting := [f.id for f in after.findings if f.id in aimed_at and f.severity is not Severity.INFO]:
        return f"`check` still finds {', '.join(lasting)}."
    errors = [f.id for f in after.findings if f.severity is Severity.ERROR and not f.caused_by]
    return f"What they were for is gone, but `check` finds {', '.join(errors)}." if errors else ""


def _snapshot(report: Report) -> Snapshot:
    assert report.snapshot, "every report of `check` has one"
    return report.snapshot


def _with_plan(report: Report, **fields: object) -> Report:
    return replace(report, plan=replace(report.plan or Plan(), **fields))
