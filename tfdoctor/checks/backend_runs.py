"""What Keras did on a backend other than TensorFlow: whether it starts, trains and gets its numbers right."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tfdoctor.checks.backend_versions import VERSIONS
from tfdoctor.checks.known_issues import applying
from tfdoctor.checks.live_findings import cures_of, running, stack, with_cures
from tfdoctor.checks.numbers import (
    NICHE,
    OP_FAILS,
    RANDOM,
    WRONG,
    describe_numbers,
    every_canary_ran,
    evidence_of,
    kind_for,
)
from tfdoctor.checks.training import describe_training
from tfdoctor.knowledge.backends import row_of
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.base import require
from tfdoctor.model.findings import Area, Finding, Fix, Kind, Severity
from tfdoctor.model.packages import PLUGINS
from tfdoctor.model.phrases import listed
from tfdoctor.model.remedies import Install, Uninstall
from tfdoctor.model.runtime import FIT, OP, Canary, Failure, Step
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches

FAILS = Kind(
    "backend.fails",
    Area.RUNTIME,
    Severity.ERROR,
    title="Keras cannot start, or cannot train, on its backend",
    effect="Not even a small dense network can be trained.",
    fix="Install Keras and its backend in a fresh environment. If that fails too, report it with this output.",
    follows=("python.shadowed", VERSIONS.id),
)
BESIDE = Kind(
    "backend.broken-tensorflow",
    Area.RUNTIME,
    Severity.ERROR,
    title="A TensorFlow that does not import breaks Keras on another backend",
    effect="Keras imports any TensorFlow that it finds, so model.save() and keras.utils.set_random_seed() fail.",
    fix="Uninstall TensorFlow, or mend it: `tfdoctor check --backend tensorflow` says how.",
)

_NO_SUCH_DEVICE = re.compile(r"NoSuchDevice: (\w+)=")
_HOW = {"raised": "fails", "hung": "hangs", "crashed": "crashes"}
_WORDING = (
    (WRONG, "computes wrong numbers for {}"),
    (RANDOM, "gets {} wrong"),
    (OP_FAILS, "cannot compute {}"),
    (NICHE, "fails the test of {}"),
)


def _way_out(snapshot: Snapshot) -> Fix:
    """The CPU, if it was the GPU that failed."""
    row, runtime = row_of(snapshot), require(snapshot.runtime)
    if not runtime.gpus:
        fresh = f"`tfdoctor setup FOLDER --backend {row.name}`"
        return Fix(f"Make a fresh environment with {fresh}. If that fails too, report it with this output.")
    if not matches(runtime.keras, row.cpu.keras):
        return Fix("Run on the CPU.", 'with keras.device("cpu"):\n    ...  # build, compile and fit the model here')
    return Fix(f"Run on the CPU: put `export {row.cpu.settings}` in your shell profile.")


def _about_tensorflow(step: Step, failure: Failure) -> bool:
    return step == "keras" or "-packages/tensorflow/" in failure.log


def tensorflow_beside_it_imports(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    for step, failure in require(snapshot.runtime).failures.items():
        if _about_tensorflow(step, failure):
            to_blame = snapshot.copies(*PLUGINS) if "tensorflow-plugins" in failure.log + failure.error else []
            plugins = tuple(package.name for package in to_blame)
            yield BESIDE.found(
                f"The TensorFlow beside {stack(snapshot)} {_HOW[failure.status]} when Keras imports it",
                {"error": failure.error},
                fix=f"Uninstall {listed(plugins)}, which this backend does not use." if plugins else None,
                remedy=Uninstall(plugins) if plugins else None,
            )


def keras_trains(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    runtime = require(snapshot.runtime)
    foretold = next((issue.id for issue, _ in applying(snapshot, matrices) if issue.severity is Severity.ERROR), None)
    for step, failure in (each for each in runtime.failures.items() if not _about_tensorflow(*each)):
        finding = FAILS.found(
            f"{stack(snapshot)} {_HOW[failure.status]} while {failure.stage or 'starting Python'}",
            {"error": failure.error},
            caused_by=foretold,
        )
        slow = "If this machine is only slow or busy, run again with a larger --timeout. " * (failure.status == "hung")
        way_out = _way_out(snapshot)
        finding = replace(finding, fix=replace(way_out, text=slow + way_out.text))
        if "No module named 'scipy'" in failure.error:
            needed = Fix("Install SciPy. Keras imports it without requiring it, and newer JAX no longer brings it.")
            finding = replace(finding, fix=needed, remedy=Install(("scipy",)))
        if named := _NO_SUCH_DEVICE.search(failure.error):
            unset = f"Run `unset {named[1]}`, and take it out of your shell profile or wherever else it is set."
            finding = replace(
                finding, fix=Fix(f"{unset} {row_of(snapshot).title} then chooses among the devices it has.")
            )
        cures = {OP: runtime.cures.get("op"), FIT: runtime.cures.get("fit")}
        yield replace(with_cures(finding, cures, snapshot), area=Area.TRAINING if step == "fit" else Area.RUNTIME)


def _found(kind: Kind, wording: str, canaries: Sequence[Canary], snapshot: Snapshot) -> Finding:
    runtime = running(snapshot)
    names, device = listed([canary.name for canary in canaries], most=2), "GPU" if runtime.gpus else "CPU"
    finding = kind.found(
        f"The {device} {wording.format(names)} ({stack(snapshot)})",
        evidence_of(canaries),
        effect=kind.effect.replace("GPU", device),
    )
    finding = replace(finding, fix=_way_out(snapshot), sources=())  # the kinds cite reports about TensorFlow
    return with_cures(finding, cures_of(canaries, runtime), snapshot)


def numbers_are_right(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    faulty = [canary for canary in running(snapshot).canaries if canary.faulty]
    for kind, wording in _WORDING:
        if canaries := [canary for canary in faulty if kind_for(canary) is kind]:
            finding = _found(kind, wording, canaries, snapshot)
            yield replace(finding, caused_by=FAILS.id) if kind is OP_FAILS else finding


def describe_runtime(snapshot: Snapshot, matrices: Matrices) -> str:
    runtime, title = require(snapshot.runtime), row_of(snapshot).title
    if not runtime.imported:
        return f"Keras does not start on {title}"
    under = f", under your workarounds ({', '.join(runtime.declared)})" if runtime.declared else ""
    return f"{title} imports {'but cannot run an op' if 'op' in runtime.failures else 'and runs'}{under}"


ON = "others"
CHECKS = {
    keras_trains: Area.RUNTIME,
    tensorflow_beside_it_imports: Area.RUNTIME,
    numbers_are_right: Area.NUMBERS,
    every_canary_ran: Area.NUMBERS,
}
OVERVIEW = {Area.RUNTIME: describe_runtime, Area.TRAINING: describe_training, Area.NUMBERS: describe_numbers}
