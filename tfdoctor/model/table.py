"""What `probe` found when it set backends side by side."""

from typing import Literal, Optional

from tfdoctor.model.base import Frozen
from tfdoctor.model.measurements import Backend, Device, Measurement, ProbeRun

Verdict = Literal["reference", "right", "cured", "unproven", "differs", "wrong", "failed"]
"""A CPU is right, differs or is unproven against the first backend's. A GPU is judged against its own backend's CPU,
and is cured if it is right only under a workaround."""


class Row(Frozen, frozen=True):
    """One workload at one size, on one backend and device."""

    workload: str
    backend: Backend
    device: Device
    verdict: Verdict
    detail: str = ""
    measurement: Optional[Measurement] = None
    """None if it was not timed, as a wrong GPU is not."""


class Entrant(Frozen, frozen=True):
    """What became of one backend."""

    backend: Backend
    state: Literal["measured", "missing", "tied", "failed", "unmeasured"]
    detail: str = ""
    commands: tuple[str, ...] = ()
    """Those that install a missing one."""
    ties: tuple[str, ...] = ()
    """The layers or lines that need TensorFlow. If it was measured all the same, they are in code that was not run."""
    notes: tuple[str, ...] = ()
    run: Optional[ProbeRun] = None


class Recommendation(Frozen, frozen=True):
    backend: Backend
    device: Device
    reason: str
    code: str = ""
    """Python lines that apply it."""


class BackendTable(Frozen, frozen=True):
    backends: tuple[Entrant, ...]
    rows: tuple[Row, ...] = ()
    recommendation: Optional[Recommendation] = None
    undecided: str = ""
    """Why nothing is recommended, if it is that the backends were not compared."""
    written_for: Optional[Backend] = None
    """The backend, other than TensorFlow, that the program chooses or imports, if it runs there and on no other."""
