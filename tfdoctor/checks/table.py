"""Judges a table of backends. These run for `tfdoctor probe` only, so the module has no CHECKS."""

from collections.abc import Iterator, Sequence

from tfdoctor.checks.probe import FAILED, NO_GPU
from tfdoctor.knowledge.backends import title
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.phrases import listed
from tfdoctor.model.table import BackendTable, Entrant

TIED = Kind(
    "probe.tied",
    Area.PROBE,
    Severity.WARNING,
    "The model or program is tied to TensorFlow",
    "It was not measured on the backends where it fails.",
    "Use `import keras` for `tf.keras`, `keras.ops` for TensorFlow's ops, and `fit` for a `GradientTape`. Text and "
    "lookup layers can move from the model to a `tf.data` input, which feeds any backend if TensorFlow is installed. "
    "Keras's dataset utilities need it installed too. In a dataset's `map`, call preprocessing layers one by one, not "
    "as a `Sequential`.",
    sources=("https://keras.io/guides/migrating_to_keras_3/",),
)
WRITTEN_FOR = Kind(
    "probe.one-backend",
    Area.PROBE,
    Severity.INFO,
    "The program is written for PyTorch or JAX",
    "It fails on the other backends, so those were not measured.",
    "Nothing, to stay on that backend. To compare, use `keras.ops` for its ops, and Keras's own `train_step`.",
)
DIFFERS = Kind(
    "probe.backends-differ",
    Area.PROBE,
    Severity.WARNING,
    "A model gives other results on another backend",
    "Weights trained on the one may not serve on the other, so it is not recommended.",
    "Compare the layers' outputs on both. A layer of your own, or a constant drawn at random, is the likely cause.",
)

_MOST_TIES = 20


def judge_table(table: BackendTable, name: str, require_gpu: bool) -> Iterator[Finding]:
    """`name` is that of the user's model or program."""
    yield from _ties(table, name)
    failed = [each for each in table.backends if each.state == "failed"]
    if table.written_for:
        summary = f"{name} is written for {title(table.written_for)}, and does not run on {_titles(failed)}"
        yield WRITTEN_FOR.found(summary, {"found": "\n".join(f"{_titles([each])}: {each.detail}" for each in failed)})
    else:
        for each in failed:
            yield FAILED.found(
                f"{name} fails on {_titles([each])}",
                {"found": each.detail},
                effect="That backend was not measured.",
                fix="Mend it, or use another backend.",
            )
    yield from _differences(table)
    yield from _no_gpu(table, require_gpu)


def _ties(table: BackendTable, name: str) -> Iterator[Finding]:
    if tied := [each for each in table.backends if each.state == "tied"]:
        yield TIED.found(f"{name} is tied to TensorFlow, and does not run on {_titles(tied)}", _tied_by(tied))
    if later := [each for each in table.backends if each.ties and each.state != "tied"]:
        yield TIED.found(
            f"{name} is tied to TensorFlow by code that was not run",
            _tied_by(later),
            effect=f"Its step runs on {_titles(later)}, but the program would likely fail there at these lines.",
            fix="Take those lines out, or move them to a script that loads the saved model with "
            "KERAS_BACKEND=tensorflow. Where a line only needs a package, installing that is enough.",
        )


def _tied_by(entrants: Sequence[Entrant]) -> dict[str, str]:
    ties = list(dict.fromkeys(tie for each in entrants for tie in each.ties))
    return {"tied by": "\n".join(ties[:_MOST_TIES] + [f"and {len(ties) - _MOST_TIES} more"] * (len(ties) > _MOST_TIES))}


def _differences(table: BackendTable) -> Iterator[Finding]:
    if differing := {f"{r.workload} on {title(r.backend)}": r.detail for r in table.rows if r.verdict == "differs"}:
        found = "\n".join(f"{what}: {detail}" for what, detail in differing.items())
        yield DIFFERS.found(f"The results of {listed(list(differing))} differ from the reference", {"found": found})


def _no_gpu(table: BackendTable, require_gpu: bool) -> Iterator[Finding]:
    measured = [each for each in table.backends if each.state == "measured"]
    if without := [each for each in measured if each.run and not each.run.gpu]:
        severity = Severity.ERROR if require_gpu and without == measured else None
        yield NO_GPU.found(f"Only the CPU was measured on {_titles(without)}: no GPU was found", {}, severity=severity)


def _titles(entrants: Sequence[Entrant]) -> str:
    return listed([title(each.backend) for each in entrants])
