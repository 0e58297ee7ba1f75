"""A project's file as each system that it serves reads it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.releases import CUDA_EXTRA, NOT_FOR_MACS, TENSORFLOW_PROJECTS, Release, is_cuda
from tfdoctor.knowledge.tables import Matrices, Stack
from tfdoctor.model.machine import Platform
from tfdoctor.model.packages import APPLE_PLUGIN, PLUGINS, TENSORFLOW
from tfdoctor.model.pins import Line, Pin, Pins, Written
from tfdoctor.model.ranges import admits, exact, overlap
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import minor, sort_key
from tfdoctor.pins.answers import MAC_ONLY, STACK, Answer, added, answered, named
from tfdoctor.pins.mac import CURRENT_MACOS
from tfdoctor.pins.selection import TENSORFLOWS, holds
from tfdoctor.pins.snapshot import snapshot_of
from tfdoctor.pins.systems import ARM, INTEL, LINUX, OTHER, System, holds_elsewhere

_PAST = "3.8"
"""A file is taken to be meant for this Python only if it says so."""


def _pythons(ranges: str, matrices: Matrices) -> list[str]:
    known = {python for release in matrices.releases(TENSORFLOW, ARM) for python in release.pythons}
    return [python for python in known if overlap(ranges, f"=={python}.*")]


class Grid:
    def __init__(
        self, snapshot: Snapshot, matrices: Matrices, first: Optional[Platform] = None, wheels: bool = False
    ) -> None:
        """`first` is the system that the others follow. `wheels` moves a TensorFlow from conda's list to pip's."""
        self.written = written = Written.of(snapshot.written, snapshot.target)
        self._snapshot, self._matrices = snapshot, matrices
        self._snapshots: dict[object, Snapshot] = {}
        self._is_lock = snapshot.target.kind == "file" and not snapshot.own_file
        self._own: dict[System, list[Line]] = {}
        self.on_tensorflow = snapshot.backend_name == TENSORFLOW
        self.first = System.of(first or snapshot.platform)
        pythons = {self.first.python, *_pythons(written.python, matrices)}
        self.systems = self.first.nearest([System(kind, python) for kind in (ARM, INTEL, OTHER) for python in pythons])
        self.leaving_conda = [line for line in named(written.lines, TENSORFLOWS) if wheels and line.conda_name]
        self.counted = self._counted()
        self.one_kind = bool(named(self.counted, ["tensorflow-deps"]))  # conda has it for Apple silicon alone
        self.macs = [s for s in self.systems if s.kind != OTHER and (s.kind == self.first.kind or not self.one_kind)]

    def _counted(self) -> list[Line]:
        """The lines that were judged, and their twins in other extras, which have to stay in step.

        A TensorFlow that is there without a line, or is about to lose its line, gets one with no place.
        """
        lines = [line for line in self.written.lines if line not in self.leaving_conda]
        judged = {(e.name, e.ranges, e.extras) for e in lines if e.group in ("", *self.written.groups)}
        found = [line for line in lines if (line.name, line.ranges, line.extras) in judged]
        brought = None if self._snapshot.own_file else self._snapshot.tensorflow
        unwritten = [Line(line.name, line.ranges.partition("|")[0]) for line in self.leaving_conda]
        unwritten += [Line(brought.name)] if brought else []
        return found if named(found, TENSORFLOWS) else found + unwritten[:1]

    def asked_about(self) -> list[System]:
        """The Macs that no option leaves out."""
        arch, python = self.written.only_arch, self.written.only_python
        macs = filter(self.is_meant_for, self.macs)
        return [s for s in macs if arch in (None, s.kind) and minor(python or s.python) == s.python]

    def is_meant_for(self, mac: System) -> bool:
        """One that it is not meant for keeps what works there, but gets no warning and no stack of its own."""
        only, past = self.written.environments, mac.python == _PAST and not self.written.python
        return mac == self.first or (not past and (not only or any(self._holds(marker, mac) for marker in only)))

    def barring_linux(self) -> list[Line]:
        """Not those of an extra, which is asked for by choice."""
        lines = [line for line in named(self.counted, MAC_ONLY) if not line.group and line.origin == "index"]
        on_linux = partial(holds_elsewhere, python=self.first.python, systems=LINUX)
        with suppress(ValueError, KeyError):
            if not self.one_kind and any(map(on_linux, self.written.environments or ("",))):
                return [line for line in lines if on_linux(line.marker)]
        return []

    def only_elsewhere(self) -> list[Line]:
        """The lines that give other systems the TensorFlow that the judged Mac lacks."""
        return [] if self.tensorflow(self.first, {}) else self.tensorflow(System(OTHER, self.first.python), {})

    def _platform(self, system: System) -> Platform:
        return Platform("darwin", system.kind, system.python, self._snapshot.platform.macos or CURRENT_MACOS, True)

    def _holds(self, marker: str, system: System) -> bool:
        with suppress(ValueError, KeyError):  # a comparison that only the judged Mac can make
            if system.kind == OTHER:
                return any(holds_elsewhere(marker, system.python, extra) for extra in self.written.groups or ("",))
            return any(holds(marker, self._platform(system), extra) for extra in self.written.groups or ("",))
        return False

    def own(self, system: System) -> list[Line]:
        if system not in self._own:
            self._own[system] = [line for line in self.counted if not line.marker or self._holds(line.marker, system)]
        return self._own[system]

    def lines(self, system: System, answer: Answer) -> list[Line]:
        own = self.own(system)
        return [*filter(None, answered(own, answer)), *added(own, answer)]

    def tensorflow(self, system: System, answer: Answer) -> list[Line]:
        return named(self.lines(system, answer), TENSORFLOWS)

    def snapshot(self, mac: System, answer: Answer) -> Snapshot:
        """What the project demands of the judged Mac's Python and GPU is not asked of every other."""
        if (key := (mac, *answer.items())) not in self._snapshots:
            policy = replace(self._snapshot.policy, require_gpu=False, python="")
            written = replace(self.written, lines=tuple(replace(e, marker="") for e in self.lines(mac, answer)))
            self._snapshots[key] = snapshot_of(written, self._platform(mac), policy, self._matrices)
        return self._snapshots[key]

    def _pins(self, mac: System, answer: Answer) -> Pins:
        pins = self.snapshot(mac, answer).pins
        assert isinstance(pins, Pins)
        return pins

    def _tensorflows(self, mac: System, answer: Answer) -> list[Pin]:
        return [pin for pin in self._pins(mac, answer).stack if pin.name in TENSORFLOWS]

    def series(self, mac: System, answer: Answer) -> set[str]:
        """The minor versions of TensorFlow and the plugin that this Mac gets."""
        return {minor(pin.version) for pin in self._pins(mac, self.translated(mac, answer)).stack}

    def followed(self, mac: System, answer: Answer) -> Optional[Answer]:
        """As much of the first Mac's answer as is due on one that has the same TensorFlow, even if it seems well."""
        if self.first.kind == OTHER or self.series(mac, {}) != self.series(self.first, {}):
            return None
        if self.written.python_is_fixed and not self.has_wheel(self.first, {}) and self.has_wheel(mac, {}):
            return None  # only the first one's Python made it move
        limits = {name: ranges for name, ranges in answer.items() if ranges and name not in STACK}
        stays = self.series(self.first, answer) == self.series(self.first, {})
        return answer if mac.kind == self.first.kind else limits if stays else None

    def gives_up_plugin(self, answer: Answer) -> bool:
        """Whether the first Mac's answer drops it by choice, and not just for want of a wheel for its Python."""
        if self.first.kind == OTHER or answer.get(APPLE_PLUGIN, "") is not None:
            return False
        return not any(p.name == APPLE_PLUGIN and p.outcome == "no-wheel" for p in self._pins(self.first, {}).stack)

    def installs(self, mac: System, answer: Answer) -> bool:
        pins = self._pins(mac, answer)
        return not pins.conflicts and not any(pin.outcome == "no-wheel" or pin.far_ahead for pin in pins.stack)

    def has_wheel(self, mac: System, answer: Answer) -> bool:
        """Whether a TensorFlow in the file's range exists for this Mac, under any name."""
        found = self._tensorflows(mac, self.translated(mac, answer))
        return bool(found) and all(pin.outcome in ("pinned", "newest", "conda") for pin in found)

    def can_serve(self, mac: System, moving: Iterable[str] = ()) -> bool:
        """Whether the file's other ranges suit that TensorFlow too. If not, the project has given this Mac up."""
        without = dict.fromkeys((*PLUGINS, *(name for name in moving if name not in STACK)))
        return self.has_wheel(mac, {}) and not self._pins(mac, self.translated(mac, without)).conflicts

    def translated(self, system: System, answer: Answer) -> Answer:
        """With the same versions under the names that this system has them by. Nothing is chosen."""
        lines = [line for line in self.lines(system, answer) if line.origin == "index"]
        if system.kind == OTHER:
            return self._off_the_mac(system, answer, named(lines, MAC_ONLY))
        for_nvidia = (line.name for line in lines if line.name.startswith("nvidia-") or is_cuda(line.name))
        answer = {**answer, **dict.fromkeys(for_nvidia)}
        asked = [line for line in named(lines, TENSORFLOWS) if CUDA_EXTRA in line.extras]
        if not self.tensorflow(system, answer) and (system.kind in (ARM, self.first.kind) or named(lines, PLUGINS)):
            asked = self.tensorflow(System(OTHER, system.python), {})[:1]
        return self._behind_the_shim(system, self._renamed(system, {**answer, **{e.name: e.ranges for e in asked}}))

    def _behind_the_shim(self, mac: System, answer: Answer) -> Answer:
        """Poetry reads one wheel's requirements for all, and so misses what a Mac's empty wheel points to."""
        behind = self._tensorflows(mac, answer) if self.written.format == "Poetry project" else ()
        listed = [line.name for line in self.tensorflow(mac, answer)]
        return {**answer, **{p.name: p.ranges for p in behind if p.name == "tensorflow-macos" and p.name not in listed}}

    def _off_the_mac(self, system: System, answer: Answer, lines: Sequence[Line]) -> Answer:
        answer = {**answer, **{line.name: None for line in lines}}
        lost = [line for line in named(lines, TENSORFLOWS) if not line.group]  # an extra may have a sibling for Linux
        if lost and not self.tensorflow(system, answer):
            answer[TENSORFLOW if lost[0].name == "tensorflow-macos" else "tf-nightly"] = lost[0].ranges
        return answer

    def _renamed(self, mac: System, answer: Answer) -> Answer:
        for pin in self._tensorflows(mac, answer):
            if pin.outcome == "no-wheel":
                without = {**answer, pin.name: None}
                name = self._holder(mac, pin.ranges) or (pin.name if pin.name in TENSORFLOW_PROJECTS else TENSORFLOW)
                others = self._tensorflows(mac, without)
                if any(other.outcome != "no-wheel" for other in others) or (others and pin.name in NOT_FOR_MACS):
                    answer = without
                elif name != pin.name:
                    answer = {**without, name: pin.ranges}
        return answer

    def _holder(self, mac: System, ranges: str) -> Optional[str]:
        """The distribution that holds TensorFlow's code on this Mac, for the newest release in range."""
        in_range = [release for release in self._matrices.tensorflows(mac.kind) if admits(ranges, release.version)]
        found = [release for release in in_range if release.installs_on(self._platform(mac))]
        best = max(found, key=lambda release: (sort_key(release.version), release.name == TENSORFLOW), default=None)
        return best.name if best else None

    def with_edit(
        self, system: System, answer: Answer, gone: Sequence[str], install: Mapping[str, str], stack: Optional[Stack]
    ) -> Answer:
        """The answer, with as much of an installer's edit as the file has to say."""
        listed = {line.name for line in self.lines(system, answer)}
        more: dict[str, Optional[str]] = {**dict.fromkeys(gone), **install}
        if stack:
            more.update(self._stack(system, answer, stack, [name for name in install if name in STACK]))
        for name in install.keys() - listed:
            behind_a_shim = name == "tensorflow-macos" and TENSORFLOW in install
            if behind_a_shim or (stack and name not in STACK and self._is_lock):
                del more[name]  # the installer brings it along
        if "python" in listed and self.first != System.of(self._snapshot.platform):
            more["python"] = f"=={self.first.python}.*"
        return {**answer, **self._for_conda(system, more)}

    def _for_conda(self, system: System, more: Answer) -> Answer:
        """conda has one name for TensorFlow, whatever the wheel's is."""
        wanted = [ranges for name, ranges in more.items() if name in TENSORFLOWS and ranges]
        if not (wanted and any(line.conda_name for line in self.tensorflow(system, {}))):
            return more
        stays = all(overlap(line.ranges, wanted[0]) for line in self.tensorflow(system, {}))
        others = {name: ranges for name, ranges in more.items() if name not in TENSORFLOWS}
        return others if stays else {**others, TENSORFLOW: wanted[0]}

    def _stack(self, system: System, answer: Answer, stack: Stack, names: Sequence[str]) -> Answer:
        """Pins for an application. A pyproject.toml that does not pin TensorFlow is a library's, and gets ranges."""
        chosen = (stack.tensorflow.name, stack.tensorflow.version)
        resolved = [(pin.name, pin.version) for pin in self._tensorflows(system, answer) if pin.outcome == "newest"]
        if not stack.plugin and self._snapshot.own_file and chosen in resolved:
            return {line.name: line.ranges for line in self.tensorflow(system, answer) if line.name in names}
        if not self.written.is_project or any(exact(line.ranges) for line in self.tensorflow(system, {})):
            return {}
        span = f">={self._oldest(system, stack)},{self._ceiling(stack.tensorflow)}"
        plugin = f">={stack.plugin.version},{self._ceiling(stack.plugin)}" if stack.plugin else None
        return {name: span if name in TENSORFLOWS else plugin for name in names}

    def _oldest(self, mac: System, stack: Stack) -> str:
        """The oldest TensorFlow from which every release up to the stack's goes with its plugin."""
        stacks = self._matrices.stacks(self._platform(mac))
        paired = {each.tensorflow for each in stacks if each.plugin and each.plugin == stack.plugin}
        oldest = stack.tensorflow
        if not all(admits(line.ranges, oldest.version) for line in self.tensorflow(mac, {})):
            return oldest.version  # go no further out of the author's range than need be
        for release in reversed(self._matrices.releases(oldest.name, mac.kind)):
            if sort_key(release.version) < sort_key(oldest.version):
                if release not in paired:
                    break
                oldest = release
        return oldest.version

    def _ceiling(self, release: Release) -> str:
        """The end of its series, unless a later release of that was passed over."""
        major, series, *_ = sort_key(release.version).release
        within = f">{release.version},<{major}.{series + 1}"
        later = any(admits(within, other.version) for other in self._matrices.releases(release.name, release.arch))
        return f"<={release.version}" if later else f"<{major}.{series + 1}"
