"""What the wheels say: the facts of each release, and which plugin links with which TensorFlow."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional

from tfdoctor.model.base import Frozen
from tfdoctor.model.machine import Platform
from tfdoctor.model.phrases import counted
from tfdoctor.model.versions import minor, sort_key

ARCHITECTURES = ("arm64", "x86_64")
NOT_FOR_MACS = ("tensorflow-gpu", "tensorflow-intel", "tensorflow-aarch64", "tensorflow-cpu-aws", "tensorflow-rocm")
CUDA_EXTRA = "and-cuda"
TENSORFLOW_PROJECTS = ("tensorflow", "tensorflow-macos")


class Release(Frozen, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The macOS wheels of one version for one architecture."""

    name: str
    version: str
    arch: str
    pythons: tuple[str, ...]
    """Such as "3.11", oldest first."""
    macos: str
    """The oldest macOS that installers accept, from the wheel's tag."""
    built_for: Optional[str] = None
    """The oldest macOS that the binary's header asks for."""
    shim_for: Optional[str] = None
    """For a wheel with no code, the distribution that it pulls in at the same version. That can be itself."""
    uuids: tuple[str, ...] = ()
    """Of a plugin's library, as dyld prints them."""
    requires: tuple[str, ...] = ()
    """Those requirements that are known to cause trouble. Some have a marker on the Python version."""

    def installs_on(self, platform: Platform) -> bool:
        """Whether an installer finds a wheel. What the platform leaves unknown rules nothing out."""
        return (
            platform.arch in (None, self.arch)
            and (not platform.python or minor(platform.python) in self.pythons)
            and not needs_newer_macos(self.macos, platform.macos)
        )


def needs_newer_macos(needed: Optional[str], macos: Optional[str]) -> bool:
    """False if either is unknown. A bare major version, such as 12, stands for all its updates."""
    if not needed or not macos:
        return False
    have = sort_key(macos).release
    return sort_key(needed).release[: len(have)] > have


class Link(Frozen, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the link check found for a plugin in a TensorFlow."""

    library: Optional[str] = None
    """A library that is not found."""
    missing: int = 0
    """How many symbols are not found, even if the library were."""
    symbols: tuple[str, ...] = ()
    """The first few of them. dyld names only the one at which it stops."""

    @property
    def ok(self) -> bool:
        return not self.library and not self.missing

    def describe(self) -> str:
        if self.library:
            return f"the plugin needs the library {self.library}, which this TensorFlow does not provide"
        if self.missing:
            return f"the plugin needs {counted(self.missing, 'symbol')} that this TensorFlow lacks"
        return "every symbol that the plugin needs is in this TensorFlow"


class PairKey(NamedTuple):
    name: str
    """The distribution that holds TensorFlow's code."""
    version: str
    plugin: str
    arch: str


class PluginGroup(Frozen, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    versions: tuple[str, ...]
    fails: Optional[Link] = None


class LinkGroup(Frozen, frozen=True, forbid_unknown_fields=True):
    """A row of links.yaml: TensorFlow releases in which every plugin fares the same."""

    name: str
    arch: str
    versions: tuple[str, ...]
    plugins: tuple[PluginGroup, ...]


def expand_links(groups: Iterable[LinkGroup]) -> Iterator[tuple[PairKey, Link]]:
    for group in groups:
        for version in group.versions:
            for plugins in group.plugins:
                for plugin in plugins.versions:
                    yield PairKey(group.name, version, plugin, group.arch), plugins.fails or Link()


def is_cuda(name: str) -> bool:
    """Whether it is one of those that a freeze of PyTorch or JAX on Linux lists, and no Mac can install."""
    return bool(re.fullmatch(r"nvidia-.*-cu\d+|triton|cuda-bindings|jax-cuda\d+-.*", name))
