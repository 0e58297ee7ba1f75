"""From what one backend's probe measured to its report."""

from collections.abc import Iterator
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.probe import CANNOT_START, FAILED, judge_machine, judge_probe
from tfdoctor.checks.program import explained, judge_program, unmeasured
from tfdoctor.checks.project import judge_throughput
from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.references import matching
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.logs.recognise import recognise
from tfdoctor.measure.request import Request
from tfdoctor.measure.run import Results
from tfdoctor.measure.workers import stop_of
from tfdoctor.model.findings import Area, Finding, Severity, Skip
from tfdoctor.model.measurements import FAILURES, Measurement, ProbeRun
from tfdoctor.model.program import ProgramRun
from tfdoctor.model.report import Report, status_of
from tfdoctor.model.snapshot import Snapshot


def judge(snapshot: Snapshot, request: Request, results: Results) -> Report:
    if results.program:
        return _judge_program(snapshot, results, results.program)
    return _judge_workloads(snapshot, request, results)


def _judge_workloads(snapshot: Snapshot, request: Request, results: Results) -> Report:
    run, policy = results.run, snapshot.policy
    if results.cannot_start and stop_of(results.cannot_start).cause != "memory":
        return replace(report_of(snapshot, list(_why_not(snapshot, results)), []), probe=run)
    findings = list(judge_probe(run, results.placement, policy.require_gpu))
    unmet = [f"not measured: {what}" for what in results.unmet]
    if results.cannot_start:
        unmet.append(f"no worker could be started: {results.cannot_start}")
    if run.interrupted:
        unmet = ["the probe was interrupted"]
    skipped = [Skip(Area.PROBE, reason, expected=False) for reason in unmet]

    usable = _usable(results)
    asked = {workload.name for workload in request.workloads}
    minimums = {name: rate for name, rate in policy.min_throughput.items() if name in asked or not asked}
    slow, unjudged = judge_throughput(replace(policy, min_throughput=minimums), usable)
    return replace(
        report_of(snapshot, findings + slow, skipped + unjudged),
        measurements=results.measurements,
        placement=results.placement,
        probe=replace(run, references=matching(usable) if run.backend == "tensorflow" else ()),
    )


def _usable(results: Results) -> list[Measurement]:
    trusted = {each.workload for each in results.placement if each.check and each.check.result == "right"}
    return [m for m in results.measurements if m.mode == "default" and (m.device == "cpu" or m.workload in trusted)]


def _judge_program(snapshot: Snapshot, results: Results, program: ProgramRun) -> Report:
    run, measured = results.run, bool(results.measurements)
    findings = [*judge_program(program, run, measured), *judge_machine(run, measured, snapshot.policy.require_gpu)]
    if program.crash:
        known = recognise(program.crash, load_matrices(snapshot.policy.matrices), snapshot)
        findings += [explained(finding, program, run) for finding in known if finding.severity is not Severity.INFO]
        if cause := _cause_of_failure(known, run, snapshot):
            findings = [replace(each, caused_by=cause) if each.id == FAILED.id else each for each in findings]
    reason = unmeasured(program, run, measured)
    report = report_of(snapshot, findings, [Skip(Area.PROBE, reason, expected=False)] if reason else [])
    return replace(report, measurements=results.measurements, placement=results.placement, probe=run, program=program)


def _cause_of_failure(known: list[Finding], run: ProbeRun, snapshot: Snapshot) -> Optional[str]:
    """The error that the GPU's traceback shows. It is not known to explain a failure on the CPU too."""
    if {stop.device for stop in run.stops if stop.cause in FAILURES} != {"gpu"}:
        return None
    errors = (each.id for each in known if each.severity is Severity.ERROR and not each.caused_by)
    return next((each for each in errors if each not in snapshot.policy.ignore), None)


def _why_not(snapshot: Snapshot, results: Results) -> Iterator[Finding]:
    assert results.cannot_start
    outcome, detail = results.cannot_start.outcome, stop_of(results.cannot_start).detail
    if (backend := results.run.backend) != "tensorflow":
        summary = f"Keras 3 on {title(backend)} does not start"
        fix = f"Run `tfdoctor check --backend {backend}`, which finds the cause and gives the commands that cure it."
        yield CANNOT_START.found(summary, {"found": detail}, fix=fix)
        return
    known = recognise(f"{outcome.output}\n{outcome.error}", load_matrices(snapshot.policy.matrices), snapshot)
    cause = next((finding for finding in known if finding.severity is Severity.ERROR), None)
    name = f"TensorFlow {snapshot.tensorflow.version}" if snapshot.tensorflow else "TensorFlow"
    summary = f"{name} does not start" + (f": {cause.summary}" if cause else "")
    yield CANNOT_START.found(summary, {"found": detail, "cause": f"tfdoctor explain {cause.id}" if cause else ""})


def report_of(snapshot: Snapshot, findings: list[Finding], skipped: list[Skip]) -> Report:
    findings = sorted(findings, key=lambda finding: finding.severity.rank)
    ignored = tuple(finding for finding in findings if finding.id in snapshot.policy.ignore)
    kept = tuple(finding for finding in findings if finding not in ignored)
    if any(finding.id == CANNOT_START.id for finding in ignored):
        skipped = [Skip(Area.PROBE, "nothing could be measured", expected=False)]
    status = status_of(kept, skipped)
    return Report(
        command="probe", status=status, findings=kept, ignored=ignored, skipped=tuple(skipped), snapshot=snapshot
    )
