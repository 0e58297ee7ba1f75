"""What the canaries showed. However many of them one fault spoils, it makes one finding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.live_findings import HIDE_GPU, running, stack, with_cause, with_cure
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.base import MissingFact, Unavailable
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.phrases import listed
from tfdoctor.model.runtime import Canary, Runtime
from tfdoctor.model.snapshot import Snapshot

_ISSUES = "https://github.com/tensorflow/tensorflow/issues/"
_USE_CPU = "Run on the CPU."
_MOST_SHOWN = 4

WRONG = Kind(
    "numbers.wrong",
    Area.NUMBERS,
    Severity.ERROR,
    title="The GPU computes wrong numbers",
    effect="Models train and predict wrongly on the GPU, with no error to show it.",
    fix=_USE_CPU,
    code=HIDE_GPU,
    sources=(f"{_ISSUES}92686", f"{_ISSUES}62137", f"{_ISSUES}57204"),
)
RANDOM = Kind(
    "numbers.random",
    Area.NUMBERS,
    Severity.ERROR,
    title="The GPU's random numbers are not random",
    effect="Dropout, noise and initial weights are wrong, so models train badly with no error to show it.",
    fix=_USE_CPU,
    code=HIDE_GPU,
    sources=(f"{_ISSUES}53505", "https://github.com/keras-team/tf-keras/issues/541"),
    follows=(WRONG.id,),
)
OP_FAILS = Kind(
    "gpu.op-fails",
    Area.NUMBERS,
    Severity.ERROR,
    title="An op that ordinary models use raises an error on the GPU",
    effect="Models that use it fail.",
    fix=_USE_CPU,
    code=HIDE_GPU,
)
NICHE = Kind(
    "numbers.niche",
    Area.NUMBERS,
    Severity.WARNING,
    title="The GPU is wrong, or fails, in something that few models do",
    effect="Only code that does this is affected.",
    fix="If your models need this, run them on the CPU.",
    code=HIDE_GPU,
    sources=(f"{_ISSUES}71577", f"{_ISSUES}57924", f"{_ISSUES}60597", f"{_ISSUES}60616"),
)


def _raised(canary: Canary) -> bool:
    """Crashes and hangs have findings of their own."""
    return canary.failure is not None and canary.failure.status == "raised"


def _names(canaries: Sequence[Canary]) -> str:
    return listed([canary.name for canary in canaries], most=2)


def _evidence(canaries: Sequence[Canary]) -> dict[str, str]:
    shown, rest = canaries[:_MOST_SHOWN], canaries[_MOST_SHOWN:]
    return {
        "found": "\n".join(f"{c.name}: {c.failure.error if c.failure else c.detail}" for c in shown),
        "also": ", ".join(canary.name for canary in rest),
    }


def _with_log(finding: Finding, canaries: Sequence[Canary], snapshot: Snapshot, matrices: Matrices) -> list[Finding]:
    failure = next(filter(None, (canary.failure for canary in canaries)), None)
    return list(with_cause(finding, failure, snapshot, matrices)) if failure else [finding]


def ordinary_numbers_are_right(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    runtime = running(snapshot)
    wrong = [canary for canary in runtime.canaries if canary.verdict == "wrong" and not canary.niche]
    if values := [canary for canary in wrong if canary.topic != "random"]:
        summary = f"The GPU computes wrong numbers for {_names(values)} ({stack(snapshot)})"
        yield with_cure(WRONG.found(summary, _evidence(values)), runtime, "ordinary")
    if random := [canary for canary in wrong if canary.topic == "random"]:
        summary = f"The GPU gets {_names(random)} wrong ({stack(snapshot)})"
        yield with_cure(RANDOM.found(summary, _evidence(random)), runtime, "ordinary")


def ordinary_ops_run(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    runtime = running(snapshot)
    if raised := [canary for canary in runtime.canaries if _raised(canary) and not canary.niche]:
        summary = f"The GPU raises an error for {_names(raised)} ({stack(snapshot)})"
        evidence = {**_evidence(raised[:1]), "also": ", ".join(canary.name for canary in raised[1:])}
        finding = with_cure(OP_FAILS.found(summary, evidence), runtime, "ordinary")
        yield from _with_log(finding, raised, snapshot, matrices)


def niche_canaries_pass(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    runtime = running(snapshot)
    if faulty := [c for c in runtime.canaries if c.niche and (c.verdict == "wrong" or _raised(c))]:
        summary = f"The GPU fails the test of {_names(faulty)} ({stack(snapshot)})"
        finding = with_cure(NICHE.found(summary, _evidence(faulty)), runtime, "niche")
        if cause := _same_fault(runtime):
            yield replace(finding, caused_by=cause)
        else:
            yield from _with_log(finding, faulty, snapshot, matrices)


def _same_fault(runtime: Runtime) -> Optional[str]:
    """The ordinary fault that the niche canaries likely share, since one workaround cures both."""
    ordinary, niche = runtime.cures.get("ordinary"), runtime.cures.get("niche")
    if not (ordinary and niche and ordinary.verified == niche.verified):
        return None
    for canary in runtime.canaries:
        if not canary.niche and canary.verdict == "wrong":
            return (RANDOM if canary.topic == "random" else WRONG).id
    return OP_FAILS.id


def every_canary_ran(snapshot: Snapshot, matrices: Matrices) -> list[Finding]:
    """Finds nothing. It makes the report incomplete, because unknown is never healthy."""
    if left := [canary for canary in running(snapshot).canaries if canary.verdict == "not-run"]:
        raise MissingFact(Unavailable(f"{_names(left)} ({left[0].detail})"))
    return []


_TALLY = {
    "wrong": "wrong",
    "failed": "failed",
    "on-cpu": "ran on the CPU",
    "unproven": "ran on an unknown device",
    "no-kernel": "had no GPU kernel",
    "not-run": "not run",
}


def describe_numbers(snapshot: Snapshot, matrices: Matrices) -> str:
    canaries = running(snapshot).canaries
    if not canaries:
        return ""
    counts: Counter[str] = Counter(canary.verdict for canary in canaries)
    rest = [f"{counts[verdict]} {words}" for verdict, words in _TALLY.items() if verdict in counts]
    return ", ".join([f"{counts['passed']} of {len(canaries)} canaries right on the GPU", *rest])


CHECKS = dict.fromkeys(
    (ordinary_numbers_are_right, ordinary_ops_run, niche_canaries_pass, every_canary_ran), Area.NUMBERS
)
OVERVIEW = {Area.NUMBERS: describe_numbers}
