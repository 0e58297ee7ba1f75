"""Keeps an environment's files as hard links, so that they can be put back with no installer and no network.

Installers replace files and do not write into them, so a link keeps the old contents and takes no space. Unlike
reinstalling the old versions, this also brings back local builds, and undoes an installer that was stopped half way.
"""

import filecmp
import os
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

FOLDER = ".tfdoctor-backup"

_WRITTEN_IN_PLACE = (".pth", "history")  # by setuptools and conda


class Backup:
    def __init__(self, folders: Sequence[Path], store: Path) -> None:
        self._store = store
        self._pairs = [(folder, store / str(index)) for index, folder in enumerate(folders) if folder.is_dir()]
        for folder, kept in self._pairs:
            kept.mkdir()
            _mirror(folder, kept)

    def restore(self) -> bool:
        """Whether anything had changed."""
        changed = [_mirror(kept, folder) for folder, kept in self._pairs]
        return any(changed)

    def set_aside(self) -> Path:
        """Move the kept files to where no run clears them away."""
        return self._store.rename(self._store.with_name(f"{FOLDER}-{time.strftime('%Y%m%d-%H%M%S')}"))


def _mirror(source: Path, copy: Path) -> bool:
    """Make `copy` hold what `source` does. Whether it differed, bytecode caches and uv's lock file aside."""
    wanted, present = _entries(source), _entries(copy)
    changed = set()
    for name, entry in list(present.items()):
        if name not in wanted or not _same(wanted[name], entry):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
            changed.add(present.pop(name).name)
    for name, entry in wanted.items():
        if name not in present:
            _duplicate(entry, copy / name)
            changed.add(name)
        if entry.is_dir(follow_symlinks=False) and _mirror(source / name, copy / name):
            changed.add(name)
    return bool(changed - {"__pycache__", ".lock"})


def _entries(folder: Path) -> dict[str, "os.DirEntry[str]"]:
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in entries if not entry.name.startswith(FOLDER)}


def _same(one: "os.DirEntry[str]", other: "os.DirEntry[str]") -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and os.readlink(one) == os.readlink(other)
    if one.is_dir() or other.is_dir():
        return one.is_dir() and other.is_dir()
    return os.path.samestat(one.stat(), other.stat()) or filecmp.cmp(one, other, shallow=False)


def _duplicate(entry: "os.DirEntry[str]", path: Path) -> None:
    if entry.is_dir(follow_symlinks=False):
        path.mkdir()
        path.chmod(entry.stat().st_mode | 0o700)
    elif entry.is_symlink() or entry.name.endswith(_WRITTEN_IN_PLACE):
        shutil.copy2(entry, path, follow_symlinks=False)
    else:
        try:
            os.link(entry, path)
        except OSError:  # some disks have no hard links
            shutil.copy2(entry, path)
