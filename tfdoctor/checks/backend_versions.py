"""Whether Keras and a backend other than TensorFlow are installed, or can be, in versions that suit each other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Optional

from msgspec.structs import replace

from tfdoctor.checks.installation import INTERPRETER_FAULTS
from tfdoctor.checks.pins import NO_WHEEL, UNCAPPED, UNKNOWN_VERSION, describe_mac
from tfdoctor.knowledge.backends import BackendRow, Recipe, installed_backends, row_of
from tfdoctor.knowledge.releases import Release, is_cuda
from tfdoctor.knowledge.tables import Matrices
from tfdoctor.model.base import require
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.machine import Platform
from tfdoctor.model.phrases import listed
from tfdoctor.model.pins import Pin
from tfdoctor.model.ranges import Need, exactly, needs, overlap
from tfdoctor.model.remedies import Install, MarkLines, NewEnvironment, Remedy
from tfdoctor.model.runtime import Runtime
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches, parse, sort_key, span

_NEVER_IMPORTED = ("setuptools", "wheel")

MISSING = Kind(
    "backend.missing",
    Area.BACKEND,
    Severity.ERROR,
    title="Keras, or the backend that it is told to use, is not installed",
    effect="`import keras` fails in this environment.",
    fix="Install it, or choose another backend. If you meant another environment, activate that one or pass --python.",
    follows=INTERPRETER_FAULTS,
)
VERSIONS = Kind(
    "backend.versions",
    Area.BACKEND,
    Severity.ERROR,
    title="Keras, its backend and what they need do not suit each other",
    effect="Keras or its backend is likely to fail on import, or when it trains.",
    fix="Install versions in the ranges that are needed.",
    follows=(*INTERPRETER_FAULTS, MISSING.id),
)


def keras_held_back(snapshot: Snapshot) -> str:
    """Why no installer would put Keras 3 here, if none would."""
    version = snapshot.tensorflow.version if snapshot.tensorflow else None
    return f"Keras 3 cannot be installed beside TensorFlow {version}" if matches(version, "<2.16") else ""


def ruling_out(recipe: Recipe, snapshot: Snapshot) -> Optional[Pin]:
    """The line of a file that the recipe's plugin cannot meet. Its other packages may need that range."""
    row, wanted = row_of(snapshot), dict(needs(recipe.requirements, snapshot.platform))
    if snapshot.copies(*row.plugins) or not wanted.keys() & set(row.plugins):
        return None
    offered = (release.version for release in row.releases(row.packages[0]))
    newest = max((each for each in offered if matches(each, wanted[row.packages[0]])), key=sort_key)
    own = (pin for pin in snapshot.pinned.stack if pin.name in row.packages)
    return next((pin for pin in own if not overlap(pin.ranges, f"<={newest}")), None)


def installing(snapshot: Snapshot) -> Optional[Remedy]:
    """What is lacking of the backend's recipe for this platform, or another environment if this one cannot have it."""
    row, platform = row_of(snapshot), snapshot.platform
    if keras_held_back(snapshot):
        return None if snapshot.target.kind == "file" else NewEnvironment()
    wants_gpu = snapshot.policy.require_gpu or bool(snapshot.copies(*row.plugins))
    best = row.recipe(platform, gpu=wants_gpu)
    if recipe := best if best and not ruling_out(best, snapshot) else row.recipe(platform):
        vain = {pin.name for pin in snapshot.pinned.stack if pin.outcome == "no-wheel"}
        have = {package.name: package.version for package in reversed(snapshot.installed) if package.name not in vain}
        wanted = needs(recipe.requirements, platform)
        lacking = [str(need) for need in wanted if not matches(have.get(need.name), need.ranges)]
        builds = [pin for pin in snapshot.pinned.stack if pin.name in row.followers]
        return Install((*lacking, *(pin.name + exactly(pin.version) for pin in builds)))
    return NewEnvironment() if row.recipe(replace(platform, python=None)) else None


def _mac_build(pin: Pin, row: BackendRow, platform: Platform) -> Optional[str]:
    """The same release as a Mac has it, if the pin fails only for asking for another system's build."""
    ranges = exactly(pin.version) if pin.version else pin.ranges
    if not (pin.extras or "+" in pin.version) or "|" in ranges:
        return None
    there = any(matches(r.version, ranges) and r.installs_on(platform) for r in row.releases(pin.name))
    return pin.name + ranges if there or pin.name in row.followers else None


def _keras_for(snapshot: Snapshot, row: BackendRow) -> Optional[str]:
    """The limit under which a file's Keras suits the release of the backend that it has, if its range allows one."""
    own = next((pin for pin in snapshot.pinned.stack if pin.name == row.packages[0]), None)
    keras = next((pin for pin in snapshot.pinned.stack if pin.name == "keras"), None)
    too_new = [
        keras_range for keras_range, needed in row.keras_needs.items() if own and not matches(own.version, needed)
    ]
    limit = too_new[-1].replace(">=", "<") if too_new else "<3"
    return f"keras{limit}" if keras and any(matches(version, f">=3,{limit}") for version in keras.releases) else None


def _not_brought(snapshot: Snapshot, row: BackendRow) -> Iterator[Need]:
    for requirement, releases in row.unrequired.items():
        if any(matches(package.version, releases) for package in snapshot.copies(*row.packages)):
            yield from (need for need in needs([requirement], snapshot.platform) if not snapshot.package(need.name))


def _mending(snapshot: Snapshot) -> Optional[Remedy]:
    """A file keeps the releases that its author chose, where that can be. Otherwise it takes the recipe."""
    row, pins = row_of(snapshot), snapshot.pinned
    vain = [pin for pin in pins.stack if pin.outcome == "no-wheel" and not is_cuda(pin.name)]
    wanted = [_mac_build(pin, row, snapshot.platform) for pin in vain]
    if alone := next((pin for pin in vain if pin.extras and matches(pin.version, row.alone)), None):
        wanted += [name + exactly(alone.version) for name in row.packages[1:]]  # the extra brought them
    wanted += [_keras_for(snapshot, row) for _ in _undeclared(snapshot, row)]
    lacks_plugin = snapshot.policy.require_gpu and row.plugins and not snapshot.copies(*row.plugins)
    if all(wanted) and not (pins.installed or lacks_plugin):
        return Install((*filter(None, wanted), *map(str, _not_brought(snapshot, row)))) if wanted else MarkLines()
    return installing(snapshot)


def _beside_tensorflow(finding: Finding, snapshot: Snapshot) -> Finding:
    if not (why := keras_held_back(snapshot)):
        return finding
    fix = "Make another environment for it."
    if snapshot.target.kind == "file":
        fix = "Take TensorFlow and its plugin out of the file, or move it to 2.16 or later. Then run this again."
    return replace(finding, summary=f"{finding.summary}. {why}", fix=replace(finding.fix, text=fix))


def backend_is_installed(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    row, packages = row_of(snapshot), require(snapshot.packages)
    named = {pin.name for pin in snapshot.pinned.stack}
    absent = [name for name in ("keras", *row.packages) if not packages.get(name) and name not in named]
    if absent and not snapshot.imported:
        in_file = snapshot.target.kind == "file"
        others = [each for each in installed_backends(snapshot) if each is not row] if packages.get("keras") else []
        also = [f"{each.title} is there: KERAS_BACKEND={each.name} chooses it" for each in others]
        finding = MISSING.found(
            f"Keras on {row.title} needs {listed(absent)}, which "
            + ("the file does not name" if in_file else f"{'are' if absent[1:] else 'is'} not installed"),
            {"looked in": snapshot.target.path, "also": "\n".join(also)},
            severity=Severity.WARNING if in_file else None,
            effect="Unless another file or package brings it, `import keras` fails." if in_file else None,
            fix="Add it to the file." if in_file else None,
            remedy=installing(snapshot),
        )
        yield _beside_tensorflow(finding, snapshot)


def unrequired_imports_are_there(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    """A live check shows this by itself. In a file it is only a note, as many packages bring them."""
    row, in_file = row_of(snapshot), snapshot.target.kind == "file"
    for need in () if isinstance(snapshot.runtime, Runtime) else _not_brought(snapshot, row):
        yield MISSING.found(
            f"Keras imports {need.name}, which this {row.title} does not bring"
            + (": add it to the file, unless another package brings it" if in_file else ", and it is not installed"),
            {},
            severity=Severity.INFO if in_file else None,
            fix="Add it to the file." if in_file else "Install it.",
            remedy=Install((str(need),)),
        )


class _Unmet(NamedTuple):
    by: str
    name: str
    ranges: str
    found: Optional[str]

    def __str__(self) -> str:
        return f"{self.by} needs {self.name}{self.ranges}, " + (
            f"not {self.found}" if self.found else "which is missing"
        )


def _undeclared(snapshot: Snapshot, row: BackendRow) -> Iterator[_Unmet]:
    """Keras's wheels require no backend, so no installer sees to these."""
    keras, own = (require(snapshot.packages).version(name) for name in ("keras", row.packages[0]))
    if matches(keras, "<3"):
        yield _Unmet(f"Keras on {row.title}", "keras", ">=3", keras)
    ranges = next((needed for keras_range, needed in row.keras_needs.items() if matches(keras, keras_range)), "")
    if parse(own) and not matches(own, ranges):
        yield _Unmet(f"keras {keras}", row.packages[0], ranges, own)


def _declared(snapshot: Snapshot, row: BackendRow) -> Iterator[_Unmet]:
    packages = require(snapshot.packages)
    for package in filter(None, map(packages.get, ("keras", *row.packages))):
        for need in package.needs(snapshot.platform):
            found, ranges = packages.version(need.name), str(need.specifier)
            missing = found is None and packages.complete and not snapshot.trained
            if need.name not in _NEVER_IMPORTED and (missing or (parse(found) and not matches(found, ranges))):
                yield _Unmet(f"{package.name} {package.version}", need.name, ranges, found)


def versions_suit_each_other(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    row = row_of(snapshot)
    undeclared, declared = list(_undeclared(snapshot, row)), list(_declared(snapshot, row))
    if not (unmet := undeclared + declared):
        return
    # Most ranges only say what was tested. Those among Keras and the backend's own packages are meant.
    breaks = isinstance(snapshot.runtime, Runtime) or any(
        not u.found or u.name in ("keras", *row.packages) for u in unmet
    )
    works = snapshot.trained or not breaks
    finding = VERSIONS.found(
        "; ".join(map(str, unmet[:2])) + (f"; and {len(unmet) - 2} more" if unmet[2:] else ""),
        {"also": "\n".join(map(str, unmet[2:]))},
        severity=Severity.WARNING if works else None,
        effect="They were not tested together. It often works, but is the first thing to rule out." if works else None,
        remedy=_mending(snapshot) if undeclared else Install(tuple(each.name + each.ranges for each in declared)),
    )
    yield _beside_tensorflow(finding, snapshot) if undeclared else finding


def _why_no_wheel(pin: Pin, row: BackendRow, snapshot: Snapshot) -> tuple[str, str]:
    """What it has no wheel for, and what does exist."""
    platform = snapshot.platform
    if pin.extras or "+" in pin.ranges or is_cuda(pin.name):
        return "any Mac", "that build is for other systems"
    here = [release for release in row.releases(pin.name) if release.arch == platform.arch]
    in_range = [release for release in here if release.version in pin.releases]
    if not in_range:
        return f"{platform.arch} Macs", f"{platform.arch} has wheels of {pin.name} {span(r.version for r in here)}"
    return _why_none_fits(in_range, platform)


def _why_none_fits(in_range: Sequence[Release], platform: Platform) -> tuple[str, str]:
    if any(release.installs_on(platform) for release in in_range):
        return "this Mac", "the file lists no such wheel"
    if fitting := [release for release in in_range if release.installs_on(replace(platform, macos=None))]:
        return f"macOS {platform.macos}", f"it needs macOS {min(release.macos for release in fitting)} or later"
    pythons = span(python for release in in_range for python in release.pythons)
    return f"Python {platform.python} on {platform.arch}", f"it has wheels for Python {pythons}"


def pins_have_wheels(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    pins = snapshot.pinned
    if missing := [pin for pin in pins.stack if pin.outcome == "no-wheel"]:
        lacking, exists = _why_no_wheel(missing[0], row_of(snapshot), snapshot)
        finding = NO_WHEEL.found(
            f"{missing[0].asked} has no wheel for {lacking}",
            {"found": missing[0].place, "wheels": exists, "also": ", ".join(pin.asked for pin in missing[1:])},
            severity=Severity.WARNING if pins.installed else None,
            fix="Use a version of the package, or of Python, that has a wheel for this Mac.",
            remedy=None if pins.installed else _mending(snapshot),
        )
        yield replace(finding, area=Area.BACKEND)
    if unknown := [pin for pin in pins.stack if pin.outcome in ("unlisted", "unversioned")]:
        summary = f"Not judged in full, as the matrix cannot tell the release: {listed([pin.asked for pin in unknown])}"
        yield replace(UNKNOWN_VERSION.found(summary, {"found": unknown[0].place}), area=Area.BACKEND)


def open_pins_meet_no_issue(snapshot: Snapshot, matrices: Matrices) -> Iterator[Finding]:
    """An installer takes the newest of what the file leaves open, and that can complete a known issue."""
    unpinned, known = snapshot.pinned.unpinned, {package.name: package.version for package in snapshot.installed}
    for issue in row_of(snapshot).issues:
        case = issue.case_for({**dict.fromkeys(unpinned, "999"), **known}, snapshot.platform)
        if case and (names := [name for name in unpinned if overlap(unpinned[name], case.packages.get(name, "<0"))]):
            summary = f"A fresh install likely gets a {names[0]} that is too new. {issue.title}"
            yield UNCAPPED.found(summary, {}, effect=issue.effect, remedy=case.remedy, sources=issue.sources)


ON = "others"
CHECKS = dict.fromkeys(
    (
        backend_is_installed,
        unrequired_imports_are_there,
        versions_suit_each_other,
        pins_have_wheels,
        open_pins_meet_no_issue,
    ),
    Area.BACKEND,
)
OVERVIEW = {Area.HOST: describe_mac}
