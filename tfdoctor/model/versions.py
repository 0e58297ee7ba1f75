"""Version comparison that tolerates what is really installed: pre-releases, conda versions and rubbish."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Optional

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version


@lru_cache(maxsize=4096)
def parse(text: Optional[str]) -> Optional[Version]:
    """The final release that `text` names or leads up to: 2.16.0rc0 is 2.16.0, and conda's 1.1.1w is 1.1.1."""
    if not text:
        return None
    try:
        return Version(Version(text).base_version)
    except (InvalidVersion, ValueError):
        numbers = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", text)
        return Version(numbers.group()) if numbers else None


@lru_cache(maxsize=4096)
def _specifiers(ranges: str) -> SpecifierSet:
    return SpecifierSet(ranges)


def matches(version: Optional[str], ranges: str) -> bool:
    """Whether a version is within ranges such as ">=2.16,<2.20". An unknown version is within none but ""."""
    if version and re.search("[a-z]", ranges):  # as ==0.8.1.post1, which the final release is not within
        with suppress(ValueError):
            if _specifiers(ranges).contains(Version(version), prereleases=True):
                return True
    parsed = parse(version)
    return not ranges or (parsed is not None and _specifiers(ranges).contains(parsed))


def sort_key(text: str) -> Version:
    """Orders versions, unreadable ones first."""
    return parse(text) or Version("0")


def span(versions: Iterable[str]) -> str:
    """Such as "3.9 to 3.12", or the only one."""
    first, *rest = sorted(set(versions), key=sort_key)
    return f"{first} to {rest[-1]}" if rest else first


def minor(text: str) -> str:
    """2.19.1 as 2.19."""
    return ".".join(text.split(".")[:2])


def minor_ranges(versions: Iterable[str]) -> str:
    """Such as "2.9 to 2.11, or 2.20"."""
    minors = sorted(set(map(minor, versions)), key=sort_key)
    runs = groupby(enumerate(minors), key=lambda item: sort_key(item[1]).minor - item[0])
    return ", or ".join(span(version for _, version in run) for _, run in runs)
