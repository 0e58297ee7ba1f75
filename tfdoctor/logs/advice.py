"""The signatures whose finding depends on versions. An adviser returns None when the message is a look-alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Optional

from msgspec.structs import replace

from tfdoctor.knowledge.releases import PairKey
from tfdoctor.knowledge.tables import DEFAULT_ARCH, Matrices, Stack
from tfdoctor.logs.clues import Facts
from tfdoctor.logs.wheel_advice import no_wheel
from tfdoctor.logs.wording import Case, best_stack, only
from tfdoctor.model.findings import Finding, Fix, Severity
from tfdoctor.model.grid import Verdict
from tfdoctor.model.packages import APPLE_PLUGIN
from tfdoctor.model.remedies import Install
from tfdoctor.model.versions import matches, minor, sort_key, span

_UUID = r"Referenced from: <([0-9A-F-]{36})>"
_ALTERNATIVES = 3
_UPGRADE_THE_OTHER = "Upgrade the last package in the traceback. It needs the older version; this TensorFlow does not."


def advise(case: Case) -> Optional[Finding]:
    return _ADVISERS[case.row.advice](case) if case.row.advice else case.finding()


def _pair(case: Case) -> Finding:
    """A missing symbol: which pairs lack it, and which plugin each of their TensorFlows takes instead."""
    facts, matrices = case.facts, case.matrices
    uuid = re.search(_UUID, case.passage.onward)
    if plugin := uuid and matrices.plugin_with_uuid(uuid[1]):
        facts = facts._replace(plugin=plugin.version, arch=plugin.arch)
    suspects = [key for key in matrices.pairs_lacking(case.details.get("symbol", "")) if _fits(key, facts, matrices)]
    case = case._replace(facts=facts._replace(arch=facts.arch or only(key.arch for key in suspects)))
    tensorflows = [facts.tensorflow] if facts.tensorflow else [key.version for key in suspects]
    plugins = [facts.plugin] if facts.plugin else [key.plugin for key in suspects]
    keeping = _pairs_with(tensorflows, case)
    kept = keeping[0] if facts.tensorflow and keeping and keeping[0].verdict is Verdict.WORKING else None
    finding = case.finding(kept)
    if keeping and not kept:
        ways = [
            f"{minor(s.tensorflow.version)} {'takes' if s.verdict is Verdict.WORKING else 'links with'} "
            f"plugin {s.plugin.version}"
            for s in keeping
            if s.plugin
        ]
        text = f"{finding.fix.text} If you would rather keep your TensorFlow: {', '.join(ways)}."
        finding = replace(finding, fix=replace(finding.fix, text=text))
    if not (tensorflows and plugins):
        return finding
    if linking := _minor_ranges(_linking_with(set(plugins), case)):
        finding = replace(finding, evidence={"needs": f"TensorFlow {linking}, for this plugin to load"})
    if facts.tensorflow and facts.plugin:
        return replace(
            finding, summary=f"tensorflow-metal {facts.plugin} cannot load into TensorFlow {facts.tensorflow}"
        )
    found = f"tensorflow-metal {span(plugins)} with TensorFlow {_minor_ranges(tensorflows)}"
    return replace(finding, summary=f"The Metal plugin does not match TensorFlow: likely {found}")


def _minor_ranges(versions: Iterable[str]) -> str:
    """Such as "2.9 to 2.11, or 2.20"."""
    minors = sorted(set(map(minor, versions)), key=sort_key)
    runs = groupby(enumerate(minors), key=lambda item: sort_key(item[1]).minor - item[0])
    return ", or ".join(span(version for _, version in run) for _, run in runs)


def _fits(key: PairKey, facts: Facts, matrices: Matrices) -> bool:
    releases = (matrices.release(key.name, key.version, key.arch), matrices.release(APPLE_PLUGIN, key.plugin, key.arch))
    return (
        (not facts.tensorflow or minor(facts.tensorflow) == minor(key.version))
        and facts.plugin in (None, key.plugin)
        and all(release and release.installs_on(facts.platform) for release in releases)
    )


def _linking_with(plugins: set[str], case: Case) -> Iterator[str]:
    arch = case.facts.arch or DEFAULT_ARCH
    for release in case.matrices.tensorflows(arch):
        links = (case.matrices.pair(release.name, release.version, plugin, arch).link for plugin in plugins)
        if any(link and link.ok for link in links):
            yield release.version


def _pairs_with(tensorflows: Sequence[str], case: Case) -> list[Stack]:
    """For each of the newest few minor versions, the best pair that is not known to fail."""
    pairs = [stack for stack in case.matrices.stacks(case.facts.platform) if stack.plugin]
    minors = sorted(set(map(minor, tensorflows)), key=sort_key, reverse=True)
    best = (next((s for s in pairs if minor(s.tensorflow.version) == wanted), None) for wanted in minors)
    return list(filter(None, best))[:_ALTERNATIVES]


def _requirement(name: str, case: Case) -> Finding:
    """Adds the range that this TensorFlow declares. The rows' remedies cap a package, which suits only old ones."""
    facts, finding = case.facts, case.finding()
    if not matches(facts.tensorflow, "<2.18"):
        finding = replace(finding, remedy=None)
    if case.row.remedy and (matches(facts.tensorflow, ">=2.18") or matches(facts.python, ">=3.13")):
        finding = replace(finding, fix=Fix(_UPGRADE_THE_OTHER))
    for release in case.matrices.tensorflows(facts.arch or DEFAULT_ARCH):
        declared = [text for text in release.requires if re.match(rf"{name}(?![\w-])", text)]
        if release.version == facts.tensorflow and len(declared) == 1:
            return replace(finding, evidence={"needs": f"{declared[0]} (for TensorFlow {release.version})"})
    return finding


def _abseil(case: Case) -> Optional[Finding]:
    """Other libraries abort with the same line, and TensorFlow did not before 2.20."""
    if matches(case.facts.tensorflow, "<2.20"):
        return None
    best = best_stack(case.matrices, case.facts._replace(arch=None)).tensorflow
    if matches(best.version, ">=2.20"):
        text = f"Try PyArrow 22 or later. Python {case.facts.python} has no TensorFlow from before 2.20 to go back to."
        fix = Fix(text, commands=("python -m pip install 'pyarrow>=22'",))
        return replace(case.finding(), fix=fix, remedy=Install(("pyarrow>=22",)))
    # Apple's plugin cannot load into 2.20, so whoever meets this runs without it.
    return case.finding(Stack(best))


def _library(case: Case) -> Finding:
    """Where no pair installs, a plugin that was forced in can only go."""
    if best_stack(case.matrices, case.facts).plugin:
        return case.finding()
    text = "Uninstall the plugin and run on the CPU, or use Python and TensorFlow versions from `tfdoctor matrix`."
    return replace(case.finding(), fix=Fix(text, commands=(f"python -m pip uninstall {APPLE_PLUGIN}",)))


def _xla(case: Case) -> Finding:
    """`check` asks for XLA on purpose, so there its failure is only worth knowing."""
    return replace(case.finding(), severity=Severity.INFO if "examined" in case.facts.clues else case.row.severity)


_ADVISERS: dict[str, Callable[[Case], Optional[Finding]]] = {
    "pair": _pair,
    "library": _library,
    "wheel": no_wheel,
    "abseil": _abseil,
    "xla": _xla,
    **{name: partial(_requirement, name) for name in ("numpy", "protobuf", "keras")},
}
