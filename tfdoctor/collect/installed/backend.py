"""Finds the backend that Keras would use, by Keras's own rules."""

import json
import os
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.backends import OTHER_NAMES, backends, checked, installed_backends
from tfdoctor.model.backend import BackendChoice
from tfdoctor.model.packages import TENSORFLOW, Layout
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches
from tfdoctor.supervise.process import inherited

_LONGEST_SETTINGS = 1 << 20


def with_backend(snapshot: Snapshot, asked: Optional[str] = None) -> Snapshot:
    """The snapshot as it is, if TensorFlow is what Keras would use or what was `asked` for."""
    if asked is not None and checked(asked) == TENSORFLOW:
        return snapshot
    path, settings = ("", {}) if snapshot.platform.foreign else keras_json()
    if asked:
        choice: Optional[BackendChoice] = BackendChoice(asked, "--backend names it")
    elif named := snapshot.variables.get("KERAS_BACKEND"):
        choice = None if named == TENSORFLOW else _examined(named, f"KERAS_BACKEND is {named[:40]}", snapshot)
    elif settings is None:
        choice = _examined(TENSORFLOW, f"Keras cannot read {path} as JSON, and passes over it", snapshot)
    elif "backend" in settings:  # Keras writes "tensorflow" there by itself, so that shows no choice
        choice = _examined(str(settings["backend"]), f"{path} names {str(settings['backend'])[:40]}", snapshot)
    else:
        choice = _examined(TENSORFLOW, "neither KERAS_BACKEND nor keras.json names one", snapshot)
    if choice is None:
        return snapshot
    row = None if snapshot.platform.foreign else backends().get(choice.name)
    hiding = {name: value for name, value in inherited().items() if row and name in row.cpu.variables}
    floatx = str((settings or {}).get("floatx", ""))[:40]
    return replace(snapshot, backend=replace(choice, floatx=floatx), variables={**snapshot.variables, **hiding})


def keras_json() -> tuple[str, Optional[dict[str, object]]]:
    """Its path, and its settings. Those are None where Keras cannot parse them, as after a byte order mark."""
    home = os.path.expanduser("~")
    folder = os.environ.get("KERAS_HOME", os.path.join(home if os.access(home, os.W_OK) else "/tmp", ".keras"))
    path = os.path.expanduser(os.path.join(folder, "keras.json"))
    if not os.path.isfile(path):
        return path, {}
    try:
        with open(path, encoding="utf-8") as file:
            settings = json.loads(file.read(_LONGEST_SETTINGS))
    except (OSError, ValueError, RecursionError):
        return path, None
    return path, settings if isinstance(settings, dict) else None


def _examined(wanted: str, reason: str, snapshot: Snapshot) -> Optional[BackendChoice]:
    """What to examine when Keras would take `wanted`."""
    keras = snapshot.package("keras")
    keras_3 = keras is not None and matches(keras.version, ">=3")
    if snapshot.tensorflow or (isinstance(snapshot.layout, Layout) and snapshot.layout.has_init):
        if (
            wanted == TENSORFLOW
            or not keras_3
            or snapshot.variables.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")
        ):
            return None
        return (
            BackendChoice(wanted, reason)
            if wanted in _present(snapshot)
            else BackendChoice(TENSORFLOW, reason, wanted[:40])
        )
    present = _present(snapshot)
    if wanted in present or (keras_3 and wanted in (*backends(), *OTHER_NAMES)):
        return BackendChoice(wanted, reason)
    return BackendChoice(present[0], reason, wanted[:40]) if keras_3 and present else None


def _present(snapshot: Snapshot) -> list[str]:
    return [row.name for row in installed_backends(snapshot)]
