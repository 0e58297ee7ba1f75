"""The rows of matrices/backends.yaml: what Keras 3 runs on besides TensorFlow."""

from functools import cache
from typing import Literal, Optional

from tfdoctor.knowledge.loading import load_table
from tfdoctor.knowledge.releases import Release
from tfdoctor.knowledge.rows import Arch, Issue, Sources
from tfdoctor.knowledge.tables import DEFAULT_ARCH
from tfdoctor.model.base import Frozen, InputError, MissingFact, Unavailable
from tfdoctor.model.machine import Platform
from tfdoctor.model.packages import PLUGINS, TENSORFLOW
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches

OTHER_NAMES = ("numpy", "openvino", "mlx", "paddle")
"""Keras has these backends too, and tfdoctor does not examine them."""


class Recipe(Frozen, frozen=True, forbid_unknown_fields=True):
    """What to install for Keras on a backend, on the platforms that it fits."""

    system: Literal["darwin", "linux"]
    python: str
    requirements: tuple[str, ...]
    arch: Optional[Arch] = None
    macos: str = ""
    gpu: str = ""
    """What it reaches the GPU through, such as "MPS". Empty if it runs on the CPU."""
    note: str = ""
    """What whoever installs it should know, in whole sentences."""

    def fits(self, platform: Platform) -> bool:
        """What the platform leaves unknown rules nothing out. A bare macOS 14 stands for its last update."""
        macos = platform.macos and platform.macos + ".99" * ("." not in platform.macos)
        return (
            self.system == platform.system
            and self.arch in (None, platform.arch or DEFAULT_ARCH)
            and (not platform.python or matches(platform.python, self.python))
            and (not macos or matches(macos, self.macos))
        )


class Wheels(Frozen, frozen=True, forbid_unknown_fields=True):
    """Releases whose macOS wheels are for the same Macs."""

    names: tuple[str, ...]
    versions: str
    """With spaces between them."""
    python: str
    arch: tuple[Arch, ...]
    macos: str = "11.0"


class OnCpu(Frozen, frozen=True, forbid_unknown_fields=True):
    """How Keras is kept off the GPU."""

    variables: dict[str, str]
    keras: str = ""
    """The versions that heed them."""

    @property
    def settings(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.variables.items())


class BackendRow(Frozen, frozen=True, forbid_unknown_fields=True):
    name: str
    """As KERAS_BACKEND spells it."""
    title: str
    packages: tuple[str, ...]
    """The distributions that it needs. The first gives its version."""
    recipes: tuple[Recipe, ...]
    keras_needs: dict[str, str]
    """For a range of Keras, the range that it needs of the first package. The first that fits counts."""
    cpu: OnCpu
    limits: str
    """What it cannot do on a Mac's GPU."""
    sources: Sources
    """For `limits`."""
    wheels: tuple[Wheels, ...]
    plugins: tuple[str, ...] = ()
    """If it needs one to reach a Mac's GPU. The first is the one that `recipes` and `wheels` know."""
    followers: tuple[str, ...] = ()
    """Those that are built for exactly one release of the first package, and so must move with it."""
    held: dict[str, dict[str, dict[str, str]]] = {}
    """For one of its packages, and another: a file that keeps the other under one limit keeps this under a second."""
    alone: str = "<0"
    """The releases of the first package that bring the others only through an extra."""
    unrequired: dict[str, str] = {}
    """What Keras imports on it without requiring, each with the releases of `packages` that do not bring it."""
    issues: tuple[Issue, ...] = ()

    def releases(self, name: str) -> list[Release]:
        return [
            Release(name, version, arch, _pythons(group.python), group.macos)
            for group in self.wheels
            if name in group.names
            for version in group.versions.split()
            for arch in group.arch
        ]

    def recipe(self, platform: Platform, *, gpu: bool = False) -> Optional[Recipe]:
        """The best thing to install there. With `gpu`, the best that reaches the GPU."""
        return next((each for each in self.recipes if each.fits(platform) and (each.gpu or not gpu)), None)


@cache
def _pythons(ranges: str) -> tuple[str, ...]:
    return tuple(python for python in map("3.{}".format, range(30)) if matches(python, ranges))


@cache
def backends() -> dict[str, BackendRow]:
    """By name, the best way to a Mac's GPU first. TensorFlow is not among them."""
    return {row.name: row for row in load_table("backends.yaml", list[BackendRow])}


def names() -> list[str]:
    return [TENSORFLOW, *backends()]


def installed_backends(snapshot: Snapshot) -> list[BackendRow]:
    return [row for row in backends().values() if snapshot.package(row.packages[0])]


def title(name: str) -> str:
    """As people write it."""
    return (
        backends()[name].title if name in backends() else {TENSORFLOW: "TensorFlow", "keras": "Keras"}.get(name, name)
    )


def place(name: str, device: str) -> str:
    return f"{title(name)} on the {device.upper()}"


def checked(name: str) -> str:
    """A backend's name as the user gave it."""
    if name not in names():
        raise InputError(f"--backend {name[:80]!r} is not one of {', '.join(names())}")
    return name


def row_of(snapshot: Snapshot) -> BackendRow:
    """That of the examined backend. If it has none, the check that asks is skipped."""
    if row := backends().get(snapshot.backend_name):
        return row
    reason = snapshot.backend.reason if snapshot.backend else ""
    raise MissingFact(Unavailable(f"tfdoctor does not examine Keras on {snapshot.backend_name} ({reason})"))


def gpu_hidden_by(snapshot: Snapshot) -> str:
    """The user's setting that keeps a backend other than TensorFlow off the GPU, if there is one."""
    row, keras = backends().get(snapshot.backend_name), snapshot.package("keras")
    heeded = row and matches(keras.version if keras else None, row.cpu.keras)
    return row.cpu.settings if row and heeded and row.cpu.variables.items() <= snapshot.variables.items() else ""


def plugins_of(snapshot: Snapshot) -> tuple[str, ...]:
    """The names of the Metal plugins that the examined backend can use."""
    return (
        PLUGINS
        if snapshot.backend_name == TENSORFLOW
        else getattr(backends().get(snapshot.backend_name), "plugins", ())
    )
