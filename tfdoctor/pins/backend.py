"""Reads a pin file as one for Keras on another backend than TensorFlow, and picks what an installer would."""

from collections.abc import Iterator, Sequence
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.backends import BackendRow, backends, checked
from tfdoctor.knowledge.companions import COMPANIONS
from tfdoctor.knowledge.releases import Release, is_cuda
from tfdoctor.model import ranges
from tfdoctor.model.backend import BackendChoice
from tfdoctor.model.machine import Platform
from tfdoctor.model.packages import PLUGINS, TENSORFLOW, Package, Packages
from tfdoctor.model.pins import Pin, PinOutcome, Pins
from tfdoctor.model.ranges import Need
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches, minor, sort_key
from tfdoctor.pins.form import Entry, PinFile
from tfdoctor.pins.resolver import Demands
from tfdoctor.pins.selection import TENSORFLOWS, has_wheel

EXTRAS_NOT_FOR_MACS = ("cuda", "rocm", "tpu")
"""How the extras start that bring packages with no Mac wheel."""


def backend_of(asked: Optional[str], demands: Sequence[Demands]) -> Optional[BackendChoice]:
    """None for TensorFlow's files: those that bring it, and those that do not name Keras 3 with another backend."""
    if asked is not None:
        return None if checked(asked) == TENSORFLOW else BackendChoice(asked, "--backend names it")
    if any(name in each.wanted for each in demands for name in (*TENSORFLOWS, *PLUGINS, *COMPANIONS)):
        return None
    with_keras = [
        each.wanted for each in demands if "keras" in each.wanted and ranges.overlap(">=3", *each.ranges("keras"))
    ]
    for row in backends().values() if with_keras else ():
        if any(name in wanted for wanted in with_keras for name in (row.packages[0], *row.plugins)):
            return BackendChoice(row.name, f"the file names Keras and {row.title}, and no TensorFlow")
    return None


def groups_for(asked: Optional[str], written: PinFile, named: Optional[list[str]]) -> Optional[list[str]]:
    """Those that the user named, or else the extra or group that brings the backend asked for, one for Macs first."""
    if named is not None or asked is None or checked(asked) == TENSORFLOW:
        return named
    row = backends()[asked]
    entries = [entry for entry in written.entries if entry.name == row.packages[0]]
    groups = [entry.group for entry in sorted(entries, key=_foreign_extras)]
    return groups[:1] if groups and all(groups) else None


def on_backend(
    snapshot: Snapshot, choice: BackendChoice, macs: Sequence[tuple[Platform, Demands]], request: bool
) -> Snapshot:
    """`macs` are those that the file may be meant for, likeliest first. The first that it installs on is taken."""
    row = backends()[choice.name]
    tried = [(platform, demands, list(_stack(row, demands, platform, snapshot))) for platform, demands in macs]
    platform, demands, stack = min(tried, key=lambda each: sum(pin.outcome == "no-wheel" for pin in each[2]))
    assert isinstance(snapshot.pins, Pins)
    pins = Pins(
        format=snapshot.pins.format,
        installed=snapshot.pins.installed,
        stack=tuple(stack),
        unpinned=_open_numpy(demands) if request else {},
        groups=snapshot.pins.groups,
    )
    packages = _packages(row, demands, stack, platform, snapshot.tensorflow)
    return replace(snapshot, backend=choice, platform=platform, packages=packages, pins=pins)


def _open_numpy(demands: Demands) -> dict[str, str]:
    limits = ",".join(demands.ranges("numpy"))
    return {} if demands.version("numpy") or "|" in limits else {"numpy": limits}


def _packages(
    row: BackendRow, demands: Demands, stack: Sequence[Pin], platform: Platform, tensorflow: Optional[Package]
) -> Packages:
    """The backend's first package requires its others, from its own series and no newer."""
    by_name = (*row.plugins, *dict(ranges.needs(row.unrequired, platform)))
    versions = {name: version for name in demands.wanted if (version := demands.version(name) or "") or name in by_name}
    versions.update({pin.name: pin.version for pin in stack if pin.version})
    versions.update({tensorflow.name: tensorflow.version} if tensorflow else {})
    first, *others = row.packages
    lead = sort_key(versions.get(first, ""))
    lockstep = tuple(f"{name}>={minor(str(lead))},<={lead}" for name in others if first in versions)
    items = (Package(name, version, requires=lockstep * (name == first)) for name, version in versions.items())
    return Packages(tuple(items), complete=False)


def _held(row: BackendRow, name: str, demands: Demands, brought: Sequence[Need]) -> Iterator[str]:
    """The limits that an installer keeps a package under, for the sake of the others."""
    for other, limits in row.held.get(name, {}).items():
        asked = (*demands.ranges(other), *(need.ranges for need in brought if need.name == other))
        yield from (own for theirs, own in limits.items() if not ranges.overlap(*asked, theirs.replace("<", ">=")))


def _stack(row: BackendRow, demands: Demands, platform: Platform, on_tensorflow: Snapshot) -> Iterator[Pin]:
    """A backend's own packages are released together, so one that the file leaves open goes with another."""
    brought = [need for each in on_tensorflow.copies(*TENSORFLOWS) for need in ranges.needs(each.requires, platform)]

    def pinned(entry: Entry, implied: Sequence[str] = ()) -> Pin:
        pin = _pin(row, entry, demands, platform, implied, list(_held(row, entry.name, demands, brought)))
        brought.append(Need(pin.name, ranges.exactly(pin.version)))
        return pin

    own = next(filter(None, map(demands.wanted.get, (*row.packages, *row.plugins))), None)
    limited = next((name for name in row.packages if demands.ranges(name)), None)
    ceiling = pinned(demands.wanted[limited]).version if limited in demands.wanted else ""
    alone = own and own.name == row.packages[0] and not own.extras and matches(ceiling, row.alone)
    together = row.packages[:1] if alone and not demands.wanted.keys() & set(row.plugins) else row.packages
    for name in ("keras", *row.packages, *row.plugins[:1]):
        entry = demands.wanted.get(name)
        if name in row.packages and own and (entry or name in together) and not demands.ranges(name):
            entry = entry or Entry(name, place=own.place, origin=own.origin)
            yield pinned(entry, [f"<={sort_key(ceiling)}"] if ceiling else [])
        elif entry:
            yield pinned(entry)
    for name in row.followers:
        if name in demands.wanted and "+" in (demands.version(name) or ""):
            yield pinned(demands.wanted[name])
    for name in filter(is_cuda, demands.wanted):
        yield replace(pinned(demands.wanted[name]), outcome="no-wheel")


def _in_range(row: BackendRow, name: str, limits: Sequence[str]) -> list[Release]:
    return [release for release in row.releases(name) if all(ranges.admits(each, release.version) for each in limits)]


def _foreign_extras(entry: Entry) -> tuple[str, ...]:
    return tuple(sorted(extra for extra in entry.extras if extra.startswith(EXTRAS_NOT_FOR_MACS)))


def _pin(
    row: BackendRow, entry: Entry, demands: Demands, platform: Platform, implied: Sequence[str], held: Sequence[str]
) -> Pin:
    limits, version = demands.ranges(entry.name), demands.version(entry.name) or ""
    listed = _in_range(row, entry.name, (*limits, *implied))
    fitting = [release.version for release in listed if release.installs_on(platform)]
    outcome = _outcome(entry, version, bool(listed), bool(fitting), platform)
    if fitting and outcome in ("pinned", "newest"):
        under = [each for each in fitting if all(ranges.admits(limit, each) for limit in held)]
        version = version or max(under or fitting, key=sort_key)
    place = next((limit.place for limit in demands.limits(entry.name)), entry.place)
    in_range = tuple(dict.fromkeys(release.version for release in listed))
    return Pin(entry.name, outcome, ",".join(limits), version, place, _foreign_extras(entry), in_range)


def _outcome(entry: Entry, version: str, listed: bool, fits: bool, platform: Platform) -> PinOutcome:
    if _foreign_extras(entry) or not has_wheel(entry, platform):
        return "no-wheel"
    if entry.origin != "index":
        return "pinned" if version else "unversioned"
    if fits:
        return "pinned" if version else "newest"
    return "no-wheel" if listed or "+" in version else "unlisted"  # as +cpu or +cu130, which are not for Macs
