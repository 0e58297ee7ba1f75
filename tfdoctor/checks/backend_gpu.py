"""Whether a backend other than TensorFlow has a GPU, and what a Mac's GPU cannot do for it."""

from collections.abc import Iterator
from typing import Optional

from tfdoctor.checks.backend_versions import installing, ruling_out
from tfdoctor.checks.gpu import CPU_FALLBACK, MISSING, MISSING_KERNELS
from tfdoctor.checks.known_issues import applying
from tfdoctor.checks.live_findings import running, stack
from tfdoctor.knowledge.backends import gpu_hidden_by, row_of
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.base import require
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.machine import Host
from tfdoctor.model.phrases import listed
from tfdoctor.model.remedies import Install
from tfdoctor.model.runtime import Runtime
from tfdoctor.model.snapshot import Snapshot

_FLOAT32 = "Keep tensors in float32."

NO_GPU = Kind(
    "backend.no-gpu",
    Area.GPU,
    Severity.WARNING,
    title="Keras runs on the CPU, though its backend should reach this Mac's GPU",
    effect="Everything runs on the CPU.",
    fix="Run from an ordinary terminal: a sandbox or a virtual machine can keep the GPU from it. If it stays away, "
    "install current releases of Keras and its backend.",
)
LIMITS = Kind(
    "backend.limits",
    Area.GPU,
    Severity.INFO,
    title="A Mac's GPU has no float64, and lacks some ops",
    effect="Code that needs either raises an error on the GPU.",
    fix=f"{_FLOAT32} `tfdoctor check --deep` shows which of the less common ops are missing.",
)
FLOAT64 = Kind(
    "backend.float64",
    Area.GPU,
    Severity.ERROR,
    title="keras.json asks for float64, which a Mac's GPU does not have",
    effect="A model's weights cannot be made in that type on the GPU.",
    fix='Set "floatx" to "float32" in ~/.keras/keras.json, or run on the CPU.',
)


def _lacks_plugin(snapshot: Snapshot) -> bool:
    plugins = row_of(snapshot).plugins
    return snapshot.platform.mac and bool(plugins) and not snapshot.copies(*plugins)


def _kept_from_gpu(snapshot: Snapshot, matrices: Matrices) -> Optional[str]:
    """The id of a known issue that leaves these versions without one."""
    return next((issue.id for issue, _ in applying(snapshot, matrices) if issue.settled_by == "a GPU"), None)


def _expects_apple_gpu(snapshot: Snapshot, matrices: Matrices) -> bool:
    apple_silicon = snapshot.platform.mac and snapshot.platform.arch == "arm64"
    present = snapshot.package(row_of(snapshot).packages[0])
    barred = _lacks_plugin(snapshot) or gpu_hidden_by(snapshot) or _kept_from_gpu(snapshot, matrices)
    return bool(apple_silicon and present and not barred)


def gpu_is_reached(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    if not running(snapshot).gpus and _expects_apple_gpu(snapshot, matrices):
        virtual = isinstance(snapshot.host, Host) and snapshot.host.virtual
        recipe = row_of(snapshot).recipe(snapshot.platform, gpu=True)
        own_plugin = set(row_of(snapshot).plugins[1:]) & {package.name for package in snapshot.installed}
        yield NO_GPU.found(
            f"{stack(snapshot)} runs on the CPU, though it should reach this Mac's GPU",
            {"host": f"This is a {virtual}, which likely has no GPU to offer." if virtual else ""},
            remedy=Install(recipe.requirements) if recipe and not own_plugin else None,
        )


def required_gpu_is_there(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    live, row = isinstance(snapshot.runtime, Runtime), row_of(snapshot)
    if not snapshot.policy.require_gpu or (live and running(snapshot).gpus):
        return
    if setting := gpu_hidden_by(snapshot):
        yield MISSING.found(
            f"A GPU is required, and {setting} hides it", {}, fix="Unset that, or stop requiring a GPU."
        )
    elif _lacks_plugin(snapshot):
        recipe = row.recipe(snapshot.platform, gpu=True)
        fix = "Install the plugin, or use another backend." if recipe else "Use another backend."
        if pin := recipe and ruling_out(recipe, snapshot):
            fix = f"The plugin works with no {pin.asked}. Use Keras on PyTorch, or free that line if your code allows."
        yield MISSING.found(
            f"A GPU is required, and {row.title} reaches a Mac's only through a plugin such as {row.plugins[0]}",
            {"note": recipe.note if recipe else "It has no release that works on this Mac and Python."},
            fix=fix,
            remedy=installing(snapshot) if recipe and not pin else None,
        )
    elif cause := _kept_from_gpu(snapshot, matrices):
        yield MISSING.found(f"A GPU is required, and {stack(snapshot)} has none here", {}, caused_by=cause)
    else:
        require(snapshot.runtime)
        fix = f"Use a machine with a GPU, and a build of {row.title} for it, or stop requiring a GPU."
        yield MISSING.found(f"A GPU is required, and {stack(snapshot)} has none", {}, fix=fix)


def limits_are_known(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    row, runtime = row_of(snapshot), snapshot.runtime
    on_it = bool(runtime.gpus) if isinstance(runtime, Runtime) else _expects_apple_gpu(snapshot, matrices)
    if snapshot.platform.mac and on_it:
        deep = isinstance(runtime, Runtime) and any(canary.niche for canary in runtime.canaries)
        yield LIMITS.found(row.limits, {}, fix=_FLOAT32 if deep else None, sources=row.sources)
        if snapshot.backend and snapshot.backend.floatx == "float64":
            yield FLOAT64.found(FLOAT64.title, {}, sources=row.sources)


def work_runs_on_the_gpu(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    canaries = running(snapshot).canaries
    if fallen := [canary for canary in canaries if canary.verdict in ("on-cpu", "unproven")]:
        yield CPU_FALLBACK.found(
            f"Not shown to run on the GPU: {listed([canary.name for canary in fallen], most=3)}",
            {"found": "\n".join(f"{c.name}: {c.detail or 'its device is unknown'}" for c in fallen[:8])},
            effect="Their results are right, but data is copied to the CPU and back for them.",
        )
    if blocked := [canary for canary in canaries if canary.verdict == "no-kernel"]:
        yield MISSING_KERNELS.found(
            f"The GPU cannot run {listed(sorted({canary.detail for canary in blocked}), most=4)}",
            {"cannot run": listed([canary.name for canary in blocked], most=8)},
            effect=row_of(snapshot).limits,
            fix='Nothing, unless your model needs one. Then compute it under `with keras.device("cpu")`.',
            sources=row_of(snapshot).sources,
        )


def describe_gpu(snapshot: Snapshot, matrices: Matrices) -> str:
    runtime, row = running(snapshot), row_of(snapshot)
    if runtime.gpus:
        return runtime.gpus[0]
    if setting := gpu_hidden_by(snapshot):
        return f"Hidden by {setting}, so Keras runs on the CPU"
    without = f" without a plugin such as {row.plugins[0]}" if _lacks_plugin(snapshot) else ""
    return f"None{without}, so Keras runs on the CPU"


ON = "others"
CHECKS = dict.fromkeys((gpu_is_reached, required_gpu_is_there, limits_are_known, work_runs_on_the_gpu), Area.GPU)
OVERVIEW = {Area.GPU: describe_gpu}
