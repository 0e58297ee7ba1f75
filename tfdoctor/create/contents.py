"""What goes into a new environment. Pure.

For TensorFlow the planner decides, as it would for an empty environment that exists. Other backends have their rows.
"""

from collections.abc import Iterable
from typing import NamedTuple, Optional

from msgspec.structs import replace

from tfdoctor.checks.installation import tensorflow_is_installed
from tfdoctor.fix.choice import requirements
from tfdoctor.fix.constraints import generic
from tfdoctor.fix.edits import Edit, edit_for
from tfdoctor.fix.installers import Site, operations
from tfdoctor.knowledge.backends import backends
from tfdoctor.knowledge.companions import companion_range
from tfdoctor.knowledge.releases import ARCHITECTURES, TENSORFLOW_PROJECTS
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.base import InputError
from tfdoctor.model.machine import Host, Platform, Target
from tfdoctor.model.packages import (
    APPLE_PLUGIN,
    PLUGINS,
    TENSORFLOW,
    TENSORFLOW_DISTRIBUTIONS,
    Layout,
    Package,
    Packages,
    family,
)
from tfdoctor.model.phrases import listed
from tfdoctor.model.policy import Policy
from tfdoctor.model.ranges import Need, exactly, meet, needs, overlap
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import minor, sort_key

_USUAL_PYTHONS = ("3.12", "3.11", "3.13")
"""Those with the most wheels, for when several serve equally."""


class Order(NamedTuple):
    """What the user asked for."""

    folder: str
    python: Optional[str] = None
    cpu_only: bool = False
    extras: tuple[Need, ...] = ()
    policy: Policy = Policy()
    backend: str = TENSORFLOW
    usual_backend: str = TENSORFLOW
    """The one that the user's keras.json names."""


class Contents(NamedTuple):
    python: str
    wanted: tuple[Need, ...]
    gpu: bool
    version: str = ""
    """TensorFlow's, as far as it is foreseen."""
    cures: tuple[str, ...] = ()
    """The ids of the workarounds that it likely needs."""
    trades: tuple[str, ...] = ()
    edit: Optional[Edit] = None

    @property
    def merit(self) -> tuple[object, ...]:
        return self.gpu, sort_key(self.version)

    def __str__(self) -> str:
        return listed([str(need).replace("==", " ") for need in self.wanted])


def choices(order: Order, host: Host, matrices: Matrices) -> list[Contents]:
    """What each Python would get, best first, whichever Python the order names. Those that fail it are left out."""
    known = {python for arch in ARCHITECTURES for release in matrices.tensorflows(arch) for python in release.pythons}
    pythons = dict.fromkeys([*_USUAL_PYTHONS, *sorted(known, key=sort_key, reverse=True)])
    allowed = (python for python in pythons if overlap(f"=={python}.*", order.policy.python))
    platforms = [Platform(host.system, host.arch, python, host.macos) for python in allowed]
    plugins = {APPLE_PLUGIN, *(name for row in backends().values() for name in row.plugins)}
    if host.system != "darwin" and (metal := [need.name for need in order.extras if need.name in plugins]):
        raise InputError(f"--with {metal[0]}: that plugin is for macOS only")
    found = (
        _on_tensorflow(order, p, matrices) if order.backend == TENSORFLOW else _on_other(order, p) for p in platforms
    )
    return sorted(filter(None, found), key=lambda contents: contents.merit, reverse=True)


def site_for(contents: Contents, order: Order, host: Host) -> Site:
    folder, python = order.folder, minor(contents.python)
    platform = Platform(host.system, host.arch, python, host.macos)
    return Site(folder, platform, f"{folder}/bin/python", f"{folder}/lib/python{python}/site-packages")


def installs(contents: Contents, order: Order, site: Site, tool: str) -> list[tuple[str, ...]]:
    """The commands for uv or pip."""
    if contents.edit:
        return [operation.argv for operation in operations(contents.edit, _empty(order, site.platform, tool))]
    # On an older Mac the newest h5py may come only as source.
    binary = (["--prefer-binary"] if tool == "pip" else ["--only-binary", ":all:"]) * site.platform.mac
    return [site.command(tool, "install", *binary, *map(str, contents.wanted)).argv]


def _on_other(order: Order, platform: Platform) -> Optional[Contents]:
    """A backend's plugin is installed only when a GPU is demanded, or the plugin is named."""
    row = backends()[order.backend]
    gpu = order.policy.require_gpu or any(need.name in row.plugins for need in order.extras)
    recipe = row.recipe(platform, gpu=gpu and platform.mac)
    old = any(family(need.name) == TENSORFLOW and not overlap(need.ranges, ">=2.16") for need in order.extras)
    if recipe is None or old:  # such a TensorFlow holds Keras at 2
        return None
    install = dict(needs(recipe.requirements, platform))
    names = {*install, *row.packages, "numpy", *(need.name for need in order.extras)}
    asked = (*needs(order.policy.requires, platform), *order.extras)
    if not _narrow(install, (need for need in asked if need.name in names)):
        return None
    wanted = tuple(Need(*item) for item in install.items())
    return Contents(
        str(platform.python), wanted, bool(recipe.gpu) and platform.mac, trades=(recipe.note,) * bool(recipe.note)
    )


def _narrow(install: dict[str, str], asked: Iterable[Need]) -> bool:
    for name, ranges in asked:
        if (both := meet(install.get(name, ""), ranges)) is None:
            return False
        install[name] = both
    return True


def _empty(order: Order, platform: Platform, tool: str = "pip") -> Snapshot:
    """The environment as it is just after it was made. To the planner, `--with` is one more need of the project."""
    policy = replace(order.policy, requires=(*order.policy.requires, *map(str, order.extras)))
    target = Target("uv" if tool == "uv" else "venv", order.folder, "", f"{order.folder}/bin/python", tools=(tool,))
    return Snapshot(target, platform, packages=Packages((Package("pip", "25"),)), layout=Layout(), policy=policy)


def _on_tensorflow(order: Order, platform: Platform, matrices: Matrices) -> Optional[Contents]:
    snapshot = _empty(order, platform)
    edit = _planned(snapshot, matrices, _gpu_wish(order, snapshot))
    # The matrix lists only Mac wheels, but a release has the same Pythons everywhere.
    macs = (replace(snapshot, platform=Platform("darwin", arch, platform.python)) for arch in ARCHITECTURES)
    like = edit if platform.mac else next(filter(None, (_planned(mac, matrices, False) for mac in macs)), None)
    if not (edit and like and like.goal.version and _add_others(edit, order, snapshot, matrices, like.goal.version)):
        return None
    faults = matrices.needing_a_cure(edit.goal.stack.versions, platform) if edit.goal.stack else ()
    cures, gpu = tuple(dict.fromkeys(case.workarounds[0] for _, case in faults)), APPLE_PLUGIN in edit.install
    return Contents(str(platform.python), tuple(edit.wanted), gpu, like.goal.version, cures, tuple(edit.trades), edit)


def _gpu_wish(order: Order, snapshot: Snapshot) -> Optional[bool]:
    """None leaves it to the planner."""
    names = {need.name for need in order.extras}
    if snapshot.platform.mac and (odd := names & set(TENSORFLOW_DISTRIBUTIONS) - set(TENSORFLOW_PROJECTS)):
        raise InputError(f"--with {min(odd)}: on a Mac, name tensorflow or tensorflow-macos")
    if order.cpu_only or names & (set(PLUGINS) - {APPLE_PLUGIN}):
        return False
    demanded = any(need.name == APPLE_PLUGIN for need in needs(snapshot.policy.requires, snapshot.platform))
    return True if snapshot.platform.mac and (demanded or snapshot.policy.require_gpu) else None


def _planned(snapshot: Snapshot, matrices: Matrices, gpu: Optional[bool]) -> Optional[Edit]:
    """None where the planner would turn to another Python, or settle for a stack that is not the one asked for."""
    edit = edit_for(list(tensorflow_is_installed(snapshot, matrices)), snapshot, matrices, gpu)
    if edit is None or edit.goal.fresh:
        return None
    stack, platform = edit.goal.stack, snapshot.platform
    fixed = needs((f"{name}=={version}" for name, version in stack.versions.items()) if stack else (), platform)
    brought = [*fixed, *requirements(edit.goal.version, stack, platform)]
    asked = generic(snapshot.policy.requires, platform)
    return edit if all(overlap(a.ranges, b.ranges) for a in asked for b in brought if a.name == b.name) else None


def _add_others(edit: Edit, order: Order, snapshot: Snapshot, matrices: Matrices, version: str) -> bool:
    """All of `--with`. Of the project's needs only what TensorFlow brings anyway: a config file installs nothing."""
    platform = snapshot.platform
    releases = (release for arch in ARCHITECTURES for release in matrices.tensorflows(arch))
    lines = (line for release in releases if release.version == version for line in release.requires)
    brought = {need.name for need in needs(lines, platform)}
    others = [need.name for need in order.extras if need.name not in brought]
    _name_tensorflow(edit, others, matrices)
    names = {*brought, *others} - set(TENSORFLOW_DISTRIBUTIONS)
    matching = (Need(name, companion_range(name, version, platform) or "") for name in others if platform.mac)
    return _narrow(
        edit.install, (n for n in (*matching, *needs(snapshot.policy.requires, platform)) if n.name in names)
    )


def _name_tensorflow(edit: Edit, extras: list[str], matrices: Matrices) -> None:
    stack = edit.goal.stack
    if stack is None:
        named = next((name for name in extras if name in TENSORFLOW_DISTRIBUTIONS), TENSORFLOW)  # as tensorflow-cpu
        edit.install[named] = edit.install.pop(TENSORFLOW)
        return
    version, others = stack.tensorflow.version, set(extras) - {*TENSORFLOW_DISTRIBUTIONS, *PLUGINS}
    # Another package may require `tensorflow`, and would put the newest on top of tensorflow-macos.
    if others and matrices.release(TENSORFLOW, version, edit.goal.platform.arch):
        edit.install[TENSORFLOW] = exactly(version)
