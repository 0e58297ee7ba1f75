"""What the live checks share: the facts that they need, a failure's known cause, and a verified workaround's words."""

from collections.abc import Iterator
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.tables import Matrices
from tfdoctor.knowledge.workarounds import DECLARED, workarounds
from tfdoctor.model.base import MissingFact, Unavailable, require
from tfdoctor.model.findings import Finding, Fix, Severity
from tfdoctor.model.runtime import Failure, Runtime, Trouble
from tfdoctor.model.snapshot import Snapshot

HIDE_GPU = 'tf.config.set_visible_devices([], "GPU")'


def running(snapshot: Snapshot) -> Runtime:
    """The runtime of a TensorFlow that got as far as running an op. Otherwise the caller is skipped."""
    runtime = require(snapshot.runtime)
    if runtime.failures.keys() & {"import", "devices", "op"}:
        why = "could not run an op" if runtime.imported else "did not import"
        raise MissingFact(Unavailable(f"TensorFlow {why}"))
    return runtime


def stack(snapshot: Snapshot) -> str:
    """Such as "TensorFlow 2.19.1 with tensorflow-metal 1.2.0"."""
    seen = snapshot.runtime.tensorflow if isinstance(snapshot.runtime, Runtime) else ""
    name = f"TensorFlow {seen or (snapshot.tensorflow.version if snapshot.tensorflow else '')}".strip()
    return f"{name} with {snapshot.plugin.name} {snapshot.plugin.version}" if snapshot.plugin else name


def recognised(failure: Failure, snapshot: Snapshot, matrices: Matrices) -> list[Finding]:
    """The known messages in a failed step's output, harmless ones included."""
    from tfdoctor.logs.recognise import recognise  # a healthy run does not pay for the signatures

    return recognise(failure.log or failure.error, matrices, snapshot)


def with_cause(finding: Finding, failure: Failure, snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    """The finding, after the known faults in its log, the first of which it then follows from."""
    known = recognised(failure, snapshot, matrices)
    causes = [cause for cause in known if cause.severity is not Severity.INFO and cause.id != finding.id]
    if not causes:
        yield finding
        return
    root = causes[0]
    if "verified" in finding.evidence and not root.remedy:  # what was seen to work beats general advice
        root = replace(root, fix=finding.fix, evidence={**root.evidence, "verified": finding.evidence["verified"]})
    yield from (replace(cause, severity=finding.severity) for cause in (root, *causes[1:]))
    yield replace(finding, caused_by=root.id)


def with_cure(finding: Finding, runtime: Runtime, trouble: Optional[Trouble]) -> Finding:
    """The finding with what came of trying the workarounds. Its own fix stands only if none was verified."""
    cure = runtime.cures.get(trouble) if trouble else None
    if not cure:
        return finding
    evidence = dict(finding.evidence)
    if cure.intermittent:
        evidence["again"] = "It passed in a fresh process, so it comes and goes, and no workaround can be verified."
    if cure.tried:
        titles = (workarounds()[name].title if name in workarounds() else name for name in cure.tried)
        evidence["no help"] = "\n".join(titles)
    workaround = workarounds().get(cure.verified or "")
    if not workaround:
        return replace(finding, evidence=evidence)
    evidence["verified"] = "What failed was run again in a fresh process under the fix below, and passed."
    if workaround.variables:
        exports = " ".join(f"{name}={value}" for name, value in workaround.variables.items())
        how = f": put `export {exports}` in your shell profile. {workaround.cost} Where no shell starts Python, use:"
    else:
        declaration = f"export {DECLARED}={','.join([*runtime.declared, workaround.id])}"
        how = f", as below. {workaround.cost} Then run `{declaration}`, since tfdoctor cannot see your code."
    title = f"If your models need this, {workaround.title[0].lower()}{workaround.title[1:]}"
    text = (title if trouble == "niche" else workaround.title) + how
    return replace(finding, evidence=evidence, fix=Fix(text, workaround.code))
