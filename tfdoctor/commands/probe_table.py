"""`tfdoctor probe` with several backends: should I leave TensorFlow?"""

import time
from collections.abc import Iterator
from typing import Union

from msgspec.structs import replace

from tfdoctor.checks.probe import CANNOT_START, CONDITIONS, NO_GPU, judge_machine
from tfdoctor.checks.program import CRASHED
from tfdoctor.checks.table import judge_table
from tfdoctor.collect.host.power import read_conditions
from tfdoctor.commands.probe_missing import if_missing
from tfdoctor.commands.probe_verdict import judge, report_of
from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.workarounds import named
from tfdoctor.logs.exceptions import last_words
from tfdoctor.measure.caveats import qualified, too_soon_to_judge, with_program_notes
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results
from tfdoctor.measure.sweep import Unusable
from tfdoctor.measure.table import run_table
from tfdoctor.model.findings import Area, Finding, Skip
from tfdoctor.model.measurements import Backend, ProbeRun
from tfdoctor.model.policy import Policy
from tfdoctor.model.progress import Progress
from tfdoctor.model.report import Report
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.table import BackendTable, Entrant


def probe_table(snapshot: Snapshot, python: str, request: Request, progress: Progress) -> Report:
    began, before, policy = time.monotonic(), read_conditions(), snapshot.policy
    missing = {name: found for name in request.backends if (found := if_missing(name, snapshot))}
    present = [name for name in request.backends if name not in missing]
    outcomes, rows, recommendation = run_table(python, request, present, progress, named(policy.workarounds))
    _refuse_a_bad_model(request, list(outcomes.values()))
    ran = {name: each for name, each in outcomes.items() if isinstance(each, Results)}
    too_soon = bool(request.program) and too_soon_to_judge({name: each.run for name, each in ran.items()}, rows)
    may_run = bool(rows) or too_soon
    entrants = [missing.get(name) or _entrant(name, outcomes.get(name), may_run) for name in request.backends]
    failed = {each.backend for each in entrants if each.state == "failed"}
    if too_soon:
        entrants = [replace(each, state="unmeasured") if each.backend in failed else each for each in entrants]
    table = qualified(BackendTable(tuple(entrants), rows, recommendation), {n: each.read for n, each in ran.items()})
    if request.program:
        table = with_program_notes(table, [each.read for each in ran.values()])
    run = ProbeRun(
        backend=table.recommendation.backend if table.recommendation else request.backends[0],
        quick=request.quick,
        seconds=round(time.monotonic() - began, 1),
        before=before,
        after=read_conditions(),
    )
    subject = (request.program or request.required[0]).name
    findings = [*judge_table(table, subject, policy.require_gpu), *judge_machine(run, bool(rows), False)]
    skipped = list(_not_measured(table, request))
    # A project's minimums are for the probe of one backend, which searches for the best batch size.
    bare = replace(snapshot, policy=Policy(matrices=policy.matrices))
    for name, results in ran.items():
        if not (name in failed and (table.written_for or too_soon)):
            own = judge(bare, request, results)
            told = [NO_GPU.id, CONDITIONS.id] + [CRASHED.id] * (name in failed)
            findings += [_on(name, each) for each in own.findings if each.id not in told]
            skipped += [replace(each, reason=f"on {title(name)}, {each.reason}") for each in own.skipped]
    if not present:
        findings.append(CANNOT_START.found("None of these backends is installed", {}, fix="Install one, as above."))
    return replace(report_of(snapshot, findings, skipped), probe=run, table=table)


def _on(backend: Backend, finding: Finding) -> Finding:
    """Its lines to paste must not pass for the recommendation's."""
    text = f"This is only for {title(backend)}. " * bool(finding.fix.code) + finding.fix.text
    return replace(finding, summary=f"{title(backend)}: {finding.summary}", fix=replace(finding.fix, text=text))


def _refuse_a_bad_model(request: Request, outcomes: list[Union[Results, Unusable]]) -> None:
    """One that no backend can use is bad input, as it is for one backend."""
    unusable = [each for each in outcomes if isinstance(each, Unusable) and not each.ties]
    if unusable and unusable == outcomes and not request.program:
        raise unusable[0]


def _entrant(backend: Backend, outcome: Union[Results, Unusable, None], may_run: bool) -> Entrant:
    """A program that may run on another backend is not broken in itself, whatever it does on TensorFlow."""
    if outcome is None:
        return Entrant(backend, "unmeasured", "the probe was interrupted")
    if isinstance(outcome, Results):
        if may_run and not outcome.measurements and outcome.program and outcome.program.crash:
            return Entrant(backend, "failed", last_words(outcome.program.crash), run=outcome.run)
        notes = tuple(note for each in outcome.placement for note in each.notes)
        entrant = Entrant(backend, "unmeasured", ties=outcome.read.ties, notes=notes, run=outcome.run)
        return replace(entrant, state="measured") if outcome.measurements else entrant
    if outcome.ties:
        return Entrant(backend, "tied", ties=outcome.ties)
    detail = last_words(outcome.traceback) if outcome.traceback else outcome.problem
    return Entrant(backend, "unmeasured" if outcome.refused else "failed", detail)


def _not_measured(table: BackendTable, request: Request) -> Iterator[Skip]:
    for each in table.backends:
        if each.state == "unmeasured" and each.detail:
            yield Skip(Area.PROBE, f"{title(each.backend)} was not measured: {each.detail.rstrip('.')}", expected=False)
        elif each.state == "missing" and not request.only_installed:
            yield Skip(Area.PROBE, f"{title(each.backend)} was asked for, and cannot run here", expected=False)
    if not table.rows and any(each.state == "tied" for each in table.backends):
        yield Skip(Area.PROBE, "nothing was measured", expected=False)
