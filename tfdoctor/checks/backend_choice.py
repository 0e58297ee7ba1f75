"""Whether Keras is told to use a backend that is there."""

from collections.abc import Iterator

from tfdoctor.knowledge.backends import OTHER_NAMES, backends, installed_backends, row_of, title
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.backend import BackendChoice
from tfdoctor.model.base import MissingFact, Unavailable
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.packages import TENSORFLOW
from tfdoctor.model.remedies import SystemCommand
from tfdoctor.model.snapshot import Snapshot

NOT_CHOSEN = Kind(
    "backend.not-chosen",
    Area.BACKEND,
    Severity.ERROR,
    title="Keras is not told to use the backend that is installed",
    effect="`import keras` fails, unless the program sets KERAS_BACKEND first.",
    fix="Set KERAS_BACKEND to torch or jax, or name the backend in ~/.keras/keras.json.",
)


def a_backend_is_chosen(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    choice = snapshot.backend
    if not choice or not choice.wanted:
        return
    if choice.name == TENSORFLOW:
        yield _beside_tensorflow(choice)
        return
    row = row_of(snapshot)
    others = [each for each in installed_backends(snapshot) if each is not row]
    if choice.wanted == TENSORFLOW:
        summary = f"No backend is chosen, so Keras looks for TensorFlow, and it is {row.title} that is installed"
    else:
        summary = f"Keras has no backend named {choice.wanted!r}. {row.title}'s name is {row.name}"
    yield NOT_CHOSEN.found(
        summary,
        {"found": choice.reason, "also": ", ".join(f"{each.title} is installed, as {each.name}" for each in others)},
        fix=f"Choose {row.title} with this line, and put it in your shell profile too. If your program sets the "
        f"variable itself, tell tfdoctor with --backend {row.name}. For TensorFlow instead, pass --backend tensorflow.",
        remedy=SystemCommand(("export", f"KERAS_BACKEND={row.name}")),
    )


def _beside_tensorflow(choice: BackendChoice) -> Finding:
    """A warning, as TensorFlow itself may be well, and a program may choose it."""
    if choice.wanted in OTHER_NAMES:
        raise MissingFact(Unavailable(f"Keras's own backend ({choice.reason})", expected=True))
    known = choice.wanted in backends()
    return NOT_CHOSEN.found(
        f"Keras is told to use {title(choice.wanted)}, which is not installed"
        if known
        else f"Keras has no backend named {choice.wanted!r}",
        {"found": choice.reason},
        severity=Severity.WARNING,
        fix="Choose TensorFlow with this line, and mend that setting too."
        + f" For {title(choice.wanted)} instead, run `tfdoctor fix --backend {choice.wanted}`." * known,
        remedy=SystemCommand(("export", f"KERAS_BACKEND={TENSORFLOW}")),
    )


def describe_backend(snapshot: Snapshot, matrices: Matrices) -> str:
    choice = snapshot.backend
    if not choice or choice.name == TENSORFLOW:
        return ""
    row = row_of(snapshot)
    pins = {pin.name: pin for pin in snapshot.pinned.stack}

    def named(name: str) -> str:
        package, pin = snapshot.package(name), pins.get(name)
        if package and package.version:
            return f"{name} {package.version}" + " (the newest in range)" * bool(pin and pin.outcome == "newest")
        return name + pin.ranges if pin else ""

    found = ", ".join(filter(None, map(named, ("keras", *row.packages, *row.plugins))))
    why = "Checked because it is installed" if choice.wanted else f"Chosen because {choice.reason}"
    beside = ". TensorFlow is here too: --backend tensorflow checks it" * bool(snapshot.tensorflow)
    return f"Keras on {row.title}{f': {found}' if found else ''}\n{why}{beside}"


ON = "any"
CHECKS = {a_backend_is_chosen: Area.BACKEND}
OVERVIEW = {Area.BACKEND: describe_backend}
