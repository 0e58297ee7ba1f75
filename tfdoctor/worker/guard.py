"""Keeps a program from changing the user's files, without stopping it.

It runs in a mirror of its folder. An audit hook prepares the mirror for each write, and refuses any that would reach
a file that existed. Absolute paths lead past the mirror, so the functions that take paths send those back into it.

An action is read, create, replace, update, unlink, remove (a folder too), tree (write anywhere beneath a folder) or
prefix (write a checkpoint).
"""

from __future__ import annotations

import builtins
import errno
import fcntl
import functools
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Sequence

from .mirror import Mirror, under
from .patching import caller, is_own, on_import, where, wrap
from .source import opening_of

# For each event: the position of a path among its arguments, what is done to it, and the position of its dir_fd.
_EVENTS: dict[str, list[tuple[int, str, int | None]]] = {
    "os.mkdir": [(0, "create", 2)],
    "os.remove": [(0, "unlink", 1)],
    "os.rmdir": [(0, "remove", 1)],
    "os.rename": [(0, "unlink", 2), (1, "remove", 3)],
    "os.link": [(0, "update", 2), (1, "create", 3)],
    "os.symlink": [(1, "create", 2)],
    "os.truncate": [(0, "update", None)],
    "os.chmod": [(0, "update", 2)],
    "os.utime": [(0, "update", 3)],
    "shutil.rmtree": [(0, "remove", None)],
}
_OS = {
    "read": "stat lstat access listdir scandir",
    "create": "mkdir",
    "unlink": "remove unlink",
    "remove": "rmdir",
    "update": "truncate chmod chown chflags setxattr utime",
}
_F_GETPATH = 50

skipped: list[str] = []
"""The program's magics and commands that were not run."""
made: set[str] = set()
"""What was created outside the program's folder, such as a download. It stays."""
_mirror: Mirror | None = None
_folders: list[str] = []
_diverted: set[str] = set()
_diverted_names: set[str] = set()
_state = threading.local()
_real_folder = functools.lru_cache(maxsize=256)(os.path.realpath)


def enter(program: str, folder: str) -> str:
    """Start guarding, and work in the mirror of `folder`. Returns the program's path there."""
    if not _mirror:
        tempfile.tempdir = os.environ["TMPDIR"] = os.path.realpath(tempfile.mkdtemp())
        install(os.path.join(tempfile.tempdir, "mirror"))
    # Libraries keep their downloads beneath the home folder, and native code must find them there.
    home = os.path.realpath(os.path.expanduser("~"))
    folders = [os.path.realpath(each) for each in (folder, os.path.dirname(program))]
    _folders.extend(each for each in folders if not under(home, [each.rstrip("/")]))
    os.chdir(folder)
    return str(place(program, "update", always=True))


def install(root: str, folders: Sequence[str] = ()) -> None:
    from . import writers

    global _mirror
    _mirror = Mirror(root)
    _folders.extend(folders)
    sys.dont_write_bytecode = True
    for action, names in _OS.items():
        for name in names.split():
            if hasattr(os, name):
                divert(os, name, "path", action)
    divert(shutil, "rmtree", "path", "remove")
    divert(os, "chdir", "path", "update", always=True)
    divert(os, "symlink", "dst", "create", 1)
    wrap(os, "link", _link)
    for name in ("rename", "replace"):
        wrap(os, name, rename)
    for module in (builtins, io):
        wrap(module, "open", _open)
    wrap(
        os, "open", lambda call, path, flags, *more, **named: _with(call, path, _of_flags(flags), flags, *more, **named)
    )
    wrap(os, "mkdir", _mkdir)
    wrap(tempfile, "NamedTemporaryFile", _temporary_file)
    wrap(os, "system", lambda call, command: 0 if _skips(command) else call(command))
    wrap(subprocess.Popen, "__init__", _popen)
    for spawning in ("multiprocessing.spawn", "joblib.externals.loky.backend.spawn", "loky.backend.spawn"):
        on_import(spawning, lambda module: wrap(module, "get_preparation_data", _with_guard))
    on_import("sqlite3", writers.guard_sqlite)
    on_import("h5py", writers.guard_h5py)
    on_import("cv2", writers.guard_opencv)
    on_import("pyarrow.parquet", writers.guard_parquet)
    on_import("pyarrow.feather", writers.guard_feather)
    on_import("pyarrow.csv", lambda csv: divert(csv, "write_csv", "output_file", "replace", 1))
    on_import("tensorflow", writers.guard_tensorflow)
    on_import("torch", writers.guard_torch)
    on_import("jax", writers.guard_jax)
    on_import("orbax.checkpoint", writers.guard_orbax)
    on_import("safetensors", writers.guard_safetensors)
    sys.addaudithook(_audit)


def as_seen_by_user(text: str) -> str:
    return text.replace(_mirror.root, "") if _mirror else text


def place(path: Any, action: str, *, always: bool = False) -> Any:
    """Get ready for an action, and return the path to use. `always` keeps even a new file in the mirror."""
    if getattr(_state, "busy", False) or not isinstance(path, (str, bytes, os.PathLike)):
        return path
    text = os.fsdecode(path)
    if not text or (action == "read" and not (_diverted and text[0] == "/" and _may_be_diverted(text))):
        return path
    with _at_work():
        elsewhere = _place(os.path.join(os.getcwd(), text), action, always)
    if elsewhere is None:
        return path
    elsewhere += "/" * text.endswith("/")
    return os.fsencode(elsewhere) if isinstance(path, bytes) else elsewhere


@contextmanager
def _at_work() -> Iterator[None]:
    """On the mirror, whose own calls must pass through the guard untouched."""
    assert _mirror
    _state.busy = True
    try:
        with _mirror.turn():
            yield
    finally:
        _state.busy = False


def _may_be_diverted(path: str) -> bool:
    """By its names alone, as reading must stay quick."""
    return not _diverted_names.isdisjoint(path.split("/"))


def _place(path: str, action: str, always: bool) -> str | None:
    """None if the path will do as it is."""
    assert _mirror
    if _mirror.holds(path) and action == "read":
        return None
    if _mirror.holds(path):
        real = _mirror.approach(path)
    else:
        folder, name = os.path.split(path.rstrip("/") or "/")
        real = os.path.normpath(os.path.join(_real_folder(folder), name))
    if _mirror.holds(real):
        _mirror.detach(real, action)
        return None
    if under(real, [os.path.dirname(_mirror.root)]) and not os.path.islink(real):  # the program's temporary files
        return None
    if not under(real, _diverted):
        if action == "read" or not (always or _is_precious(real, action)):
            return None
        if not (always and os.path.exists(real)):
            _diverted.add(real)
            _diverted_names.add(os.path.basename(real))
    mirrored = _mirror.approach(_mirror.root + real)
    if os.path.isdir(os.path.dirname(real)) and not under(os.path.dirname(real), _diverted):
        os.makedirs(os.path.dirname(mirrored), exist_ok=True)  # it is newer than the mirror
    if action != "read":
        _mirror.detach(mirrored, action)
    return mirrored


def _is_precious(real: str, action: str) -> bool:
    """Whether the action would change a file that existed, or add one to the program's folder. Notes what is made."""
    target = os.path.realpath(real) if action in ("replace", "update", "tree") else real
    if under(real, ["/dev/fd", "/proc", "/dev/stdout", "/dev/stderr"]):
        return False
    if under(target, made):
        return False
    if os.path.lexists(target):
        return action != "create" and (
            os.path.isfile(target) or os.path.isdir(target) or action in ("unlink", "remove")
        )
    if under(target, _folders):
        return True
    made.add(target)
    return False


def divert(owner: Any, name: str, parameter: str, action: str, position: int = 0, always: bool = False) -> None:
    """Have a function's path placed first, whether it is passed by position or by name."""

    def placed(call: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        given = list(arguments)
        if len(given) > position and named.get("dir_fd") is None:
            given[position] = place(given[position], action, always=always)
        elif parameter in named:
            named[parameter] = place(named[parameter], action, always=always)
        return call(*given, **named)

    if hasattr(owner, name):  # releases drop functions, as PyTorch 2.16 does torch.jit.load
        wrap(owner, name, placed)


def of_mode(mode: str) -> str:
    if "w" in mode:
        return "replace"
    return "update" if {*mode} & {*"ax+"} else "read"


def _of_flags(flags: int) -> str:
    if flags & os.O_TRUNC and flags & os.O_CREAT:
        return "replace"
    return "update" if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC) else "read"


def _open(call: Callable[..., Any], file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
    return call(place(file, of_mode(mode)), mode, *more, **named)


def _with(call: Callable[..., Any], path: Any, action: str, *more: Any, **named: Any) -> Any:
    if action != "read" and named.get("dir_fd") is not None:
        path = os.path.join(_path_of(named["dir_fd"]), os.fsdecode(path))
    return call(place(path, action), *more, **named)


def _mkdir(call: Callable[..., Any], path: Any, *more: Any, **named: Any) -> None:
    """To the program, a folder that its run in the other worker made is not there yet."""
    if not (os.path.isdir(path) and under(os.path.realpath(os.fsdecode(path)), made)):
        call(path, *more, **named)


def _temporary_file(call: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """It removes itself with the `os.unlink` that it saw before the guard came."""
    if named.get("dir"):
        named["dir"] = os.path.dirname(place(os.path.join(os.fsdecode(named["dir"]), "temporary"), "create"))
    return call(*arguments, **named)


def rename(call: Callable[..., Any], src: Any, dst: Any, *more: Any, **named: Any) -> Any:
    """What leaves one place in the mirror must arrive in the mirror."""
    assert _mirror
    if not named:
        src = place(src, "unlink")
        dst = place(dst, "remove", always=_mirror.holds(os.path.abspath(os.fsdecode(src))))
        if _mirror.holds(os.path.abspath(os.fsdecode(dst))) and _disk(src) != _disk(dst):
            shutil.copy(src, place(dst, "replace"))
            return os.remove(src)
    return call(src, dst, *more, **named)


def _link(call: Callable[..., None], src: Any, dst: Any, **named: Any) -> None:
    """A second name for a file in the mirror belongs there too."""
    assert _mirror
    if named.get("src_dir_fd") is None and named.get("dst_dir_fd") is None:
        src = place(src, "update")
        dst = place(dst, "create", always=_mirror.holds(os.path.abspath(os.fsdecode(src))))
    call(src, dst, **named)


def _disk(path: Any) -> int:
    return os.stat(os.path.dirname(os.path.abspath(path))).st_dev


def _path_of(fd: int) -> str:
    if sys.platform == "darwin":
        return os.fsdecode(fcntl.fcntl(fd, _F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{fd}")


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        _insist(arguments[0], _of_flags(arguments[2]), None)
    elif event == "os.scandir" and _mirror and not (isinstance(arguments[0], int) or getattr(_state, "busy", False)):
        with _at_work():
            _mirror.show_folders(os.fsdecode(arguments[0] or "."))
    elif event in _EVENTS:
        for path, action, folder in _EVENTS[event]:
            _insist(arguments[path], action, arguments[folder] if folder else None)


def _insist(path: Any, action: str, folder: int | None) -> None:
    if action == "read" or isinstance(path, int):
        return
    if folder is not None and folder >= 0:
        path = os.path.join(_path_of(folder), os.fsdecode(path))
    if place(path, action) is not path:
        raise PermissionError(errno.EACCES, "tfdoctor does not let the program change this", os.fsdecode(path))


def _skips(command: Any) -> bool:
    """Another program would follow the mirror's links. A library's own commands only ask about the machine."""
    frame = caller("subprocess", "os")
    if not is_own(frame.f_code.co_filename):
        return False
    words = " ".join(map(str, command)) if isinstance(command, (list, tuple)) else str(command)
    skipped.append(f"{where(frame)}: {opening_of(as_seen_by_user(words))}")
    return True


def _popen(call: Callable[..., Any], process: Any, args: Any, *more: Any, **named: Any) -> None:
    if _skips(args):
        args, named = ["true"], {**named, "executable": None}
    call(process, args, *more, **named)


def _with_guard(call: Callable[..., Any], *arguments: Any, **named: Any) -> dict[str, Any]:
    return {**call(*arguments, **named), "tfdoctor": _Inherited()}


class _Inherited:
    """Travels to a process that `multiprocessing` or joblib spawns, and guards it as it is unpickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        assert _mirror
        boot = os.path.join(os.path.dirname(__file__), "boot.py")
        code = "import runpy; runpy.run_path(boot)['load']('guard').install(root, folders)"
        return exec, (code, {"boot": boot, "root": _mirror.root, "folders": _folders})
