"""A backend that is not installed, as `probe` lists it: with the plan that `fix --backend` has for it."""

import os
from typing import Optional

from msgspec.structs import replace

from tfdoctor.checks.backend_versions import installing, keras_held_back
from tfdoctor.checks.probe import CANNOT_START
from tfdoctor.collect.installed.backend import with_backend
from tfdoctor.commands.probe_verdict import report_of
from tfdoctor.fix.plan import with_plan
from tfdoctor.knowledge.backends import backends
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.model.measurements import Backend
from tfdoctor.model.packages import TENSORFLOW
from tfdoctor.model.policy import Policy
from tfdoctor.model.remedies import ChangeStack, Remedy
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.table import Entrant
from tfdoctor.model.versions import matches


def if_missing(backend: Backend, snapshot: Snapshot) -> Optional[Entrant]:
    """None if it is installed."""
    snapshot = replace(snapshot, policy=Policy(matrices=snapshot.policy.matrices))
    if backend == TENSORFLOW:
        return None if snapshot.tensorflow else _to_install(ChangeStack(), snapshot)
    row, keras = backends()[backend], snapshot.package("keras")
    if keras and matches(keras.version, ">=3") and all(map(snapshot.package, row.packages)):
        return None
    snapshot = with_backend(snapshot, backend)
    if not (remedy := installing(snapshot)):
        return Entrant(backend, "missing", "not installed, and it has no release for this machine.")
    why, recipe = keras_held_back(snapshot), row.recipe(snapshot.platform)
    return _to_install(remedy, snapshot, why and f"{why}.", recipe.note if recipe else "")


def _to_install(remedy: Remedy, snapshot: Snapshot, why: str = "", note: str = "") -> Entrant:
    asking = report_of(snapshot, [CANNOT_START.found("", {}, remedy=remedy)], [])
    plan = with_plan(asking, load_matrices(snapshot.policy.matrices), home=os.path.expanduser("~")).plan
    assert plan
    # A step that installs in place is told by its command. Any other needs its words.
    words = ("not installed.", why, *(step.text for step in plan.steps if step.manual), *plan.trades, note)
    commands = tuple(command for step in plan.steps for command in step.commands)
    return Entrant(snapshot.backend_name, "missing", " ".join(filter(None, dict.fromkeys(words))), commands)
