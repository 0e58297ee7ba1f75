"""Says what ties a model or a program to TensorFlow, once it has failed on another backend."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import json
import os
import re
import sys
import traceback
import zipfile
from typing import Any, Iterator, NamedTuple

from . import source
from .patching import is_own

_PACKAGES = re.compile(r"tensorflow|tf_keras")
_LAYERS = re.compile(
    r"\b(TextVectorization|StringLookup|IntegerLookup|Hashing|HashedCrossing|FeatureSpace|TFSMLayer|KerasLayer"
    r"|TFOpLambda|SlicingOpLambda|TensorFlowOpLayer)\b"
)
_ABSENT = re.compile(r"No module named '(tensorflow|tf_keras)|requires (the )?TensorFlow\b", re.I)
_BLAMED = re.compile(r"tensorflow|\btf\.|(train|test|predict)_step\(\)|dtype.*\b(str|object)|\bstr\w* dtype", re.I)
# What JAX and PyTorch say when one of TensorFlow's ops, whose frames it hides, takes their tensor for an array.
_CONVERTED = re.compile(r"__array__\(\) was called on|Can't call numpy\(\) on Tensor|type tensor to numpy")
_NO_NUMPY = re.compile(r"Can't call numpy\(\) on|type tensor to numpy|(ArrayImpl|Tracer).* no attribute '?numpy")
_SYMBOLIC = re.compile(r"symbolic tf\.Tensor|SymbolicTensor")
_NESTED_FRAME = re.compile(r'File "(.+)", line (\d+)')  # AutoGraph has the true lines only in its message
# Where TensorFlow is installed, these serve a model on any backend.
_HARMLESS = re.compile(
    r"tensorflow\.(keras|optimizers|losses|metrics|initializers|data|config|io|random\.set_seed|__version__"
    r"|u?int\d+|b?float\d+)\b"
)
_ALWAYS = re.compile(r"tensorflow\.(GradientTape|distribute)\b|tf_keras|tensorflow_(hub|addons|probability)")
IN_THE_STEP = {"call", "build", "train_step", "test_step", "predict_step", "compute_loss", "update_state"}
NEEDS_IT = ", which needs TensorFlow installed"
_IN_A_GRAPH = ", called in a TensorFlow graph such as tf.data's map"


class Tied(Exception):
    """The message has one layer or line of the user's to a line."""


class Use(NamedTuple):
    file: str
    line: int
    written: str
    name: str = ""
    """In full, as `tensorflow.nn.relu`. Empty for an import."""
    in_step: bool = False
    span: range = range(0)
    """The lines of the function that it is in, or else of its statement."""


@contextlib.contextmanager
def blamed(path: str) -> Iterator[None]:
    """An error inside becomes `Tied` if TensorFlow is its cause. `path` is the user's file, if there is one."""
    try:
        yield
    except Exception as error:
        if path and (ties := _lines(path, error) if path.lower().endswith((".py", ".ipynb")) else _layers(path)):
            raise Tied("\n".join(dict.fromkeys(ties))) from error
        raise


def _layers(path: str) -> list[str]:
    import h5py

    entries: list[dict[str, Any]] = []

    def note(entry: dict[str, Any]) -> Any:
        entries.append(entry)
        return entry

    with contextlib.suppress(OSError, KeyError, ValueError, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                json.loads(archive.read("config.json"), object_hook=note)
        else:
            with h5py.File(path, "r") as file:
                json.loads(file.attrs["model_config"], object_hook=note)
    return [
        f"layer {entry['config'].get('name')} ({entry['class_name']})"
        for entry in entries
        if _LAYERS.search(str(entry.get("class_name"))) and isinstance(entry.get("config"), dict)
    ]


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def own_files(path: str, passed: list[tuple[str, int]]) -> list[str]:
    """The program, and those of its modules that it has come to. Each has the name that a traceback gives it."""
    imported = [vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
    files = [each for each in (*imported, *dict(passed)) if isinstance(each, str) and each.endswith(".py")]
    return list(
        {os.path.realpath(each): each for each in (*files, path) if is_own(each) and os.path.isfile(each)}.values()
    )


def _lines(path: str, error: BaseException) -> list[str]:
    chain = _chain(error)
    said = "\n".join(str(each) for each in chain if type(each).__name__ != "Crashed")
    frames = [step for each in chain for step in traceback.walk_tb(each.__traceback__)]
    passed = [(frame.f_code.co_filename, line) for frame, line in frames]
    found = [use for file in own_files(path, passed) for use in uses(file)]
    if _ABSENT.search(said):
        last = [use for use in _last_own_calls(frames, said, path, NEEDS_IT, []) if not _is_among(use, found)]
        return worded([*_with_keras_once(found), *last], path)
    if _SYMBOLIC.search(said) and any(map(_ends_in_keras, chain)):
        in_step = [use for use in found if use.in_step and is_an_op(use)]
        return worded([*in_step, *_last_own_calls(frames, said, path, _IN_A_GRAPH, found)], path)
    converting = _numpy_calls(passed, path) if _NO_NUMPY.search(said) else []
    return worded(converting or _in_the_way(found, passed, said), path)


def _numpy_calls(passed: list[tuple[str, int]], path: str) -> list[Use]:
    """The `.numpy()` at which it failed, unless the program is PyTorch's or JAX's own."""
    file, line = next((each for each in reversed(passed) if is_own(each[0])), (path, 0))
    calls = [node for node in _nodes(file, path) if isinstance(node, ast.Call) and line in _span(node)]
    if any(getattr(node.func, "attr", "") == "numpy" for node in calls) and not {"torch", "jax"} & imported_by(path):
        return [Use(file, line, ".numpy(), in place of which keras.ops.convert_to_numpy works on any backend")]
    return []


def _nodes(file: str, path: str) -> list[ast.AST]:
    """`file` is as a traceback has it: a module, or a cell of the notebook at `path`."""
    trees = [tree for name, tree in source.trees(file if os.path.isfile(file) else path) if name == file]
    return [node for tree in trees for node in ast.walk(tree)]


def imported_by(path: str) -> set[str]:
    """The packages, without their modules."""
    nodes = [node for _, tree in source.trees(path) for node in ast.walk(tree)]
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {each.partition(".")[0] for each in names}


def worded(found: list[Use], path: str) -> list[str]:
    ordered = sorted(found, key=lambda use: (not use.file.startswith(path), len(use.file), use.file, use.line))
    places: dict[str, list[str]] = {}
    for use in ordered:
        places.setdefault(f"{os.path.basename(use.file)}, line {use.line}", []).append(use.written)
    return [f"{place}: {', '.join(dict.fromkeys(names))}" for place, names in places.items()]


def _is_among(use: Use, found: list[Use]) -> bool:
    return any(each[:2] == use[:2] for each in found)


def _ends_in_keras(error: BaseException) -> bool:
    """Whether Keras raised it, or a library under Keras, and not the user's own code or TensorFlow straight from it."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_own(file := frame.f_code.co_filename) or "__autograph_generated" in file:
            break
        if frame.f_globals.get("__name__", "").startswith("keras."):
            return True
    return False


def _last_own_calls(frames: list[tuple[Any, int]], said: str, path: str, why: str, innocent: list[Use]) -> list[Use]:
    """What the traceback's last line of the user's own code calls."""
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    places += [(file, int(line)) for file, line in _NESTED_FRAME.findall(said)]
    if not (own := [each for each in places if is_own(each[0])]):
        return []
    file, line = own[-1]
    nodes = _nodes(file, path)
    imports = any(isinstance(node, (ast.Import, ast.ImportFrom)) and node.lineno == line for node in nodes)
    called = [dotted(node.func) for node in nodes if isinstance(node, ast.Call) and node.lineno == line]
    called = [
        each for each in called if each and not each.endswith(".map") and all(each != u.written for u in innocent)
    ]
    entered = {frame.f_code.co_name for frame, _ in frames}
    names = (
        [each for each in called if each.rpartition(".")[2] in entered]
        or called
        or ["an import" if imports else "a call"]
    )
    return [Use(file, line, " or ".join(dict.fromkeys(names)) + why)]


def _with_keras_once(found: list[Use]) -> list[Use]:
    """One change of name frees every use of `tf.keras`."""
    first = next((use for use in found if ".keras." in use.written), None)
    return [use for use in found if use is first or not use.name.startswith("tensorflow.keras.") or _is_layer(use)]


def _is_layer(use: Use) -> bool:
    return bool(_LAYERS.search(use.name))


def is_an_op(use: Use) -> bool:
    return use.name.startswith("tensorflow.") and not _HARMLESS.match(use.name)


def _in_the_way(found: list[Use], passed: list[tuple[str, int]], said: str) -> list[Use]:
    """With TensorFlow installed: what the model computes with it. None, unless the error leads there."""

    def in_traceback(use: Use) -> bool:
        return any(file == use.file and line in use.span for file, line in passed)

    real = [use for use in found if _is_layer(use) or (use.name and not _HARMLESS.match(use.name))]
    if not _leads_to(real, passed, said):
        return []
    return [use for use in real if use.in_step or _is_layer(use) or _ALWAYS.match(use.name) or in_traceback(use)]


def _leads_to(found: list[Use], passed: list[tuple[str, int]], said: str) -> bool:
    through = any(f"{os.sep}tensorflow{os.sep}" in file for file, _ in passed)
    blamed = any(pattern.search(said) for pattern in (_BLAMED, _LAYERS, _CONVERTED))
    return through or blamed or any(use[:2] in passed for use in found)


def uses(path: str) -> Iterator[Use]:
    names: dict[str, str] = {}
    for file, tree in source.trees(path):
        for node in ast.walk(tree):
            if bound := _bound(node):
                assert isinstance(node, ast.stmt)
                names.update(bound)
                yield Use(file, node.lineno, f"import of {', '.join(bound.values())}")
        handed = set(_handed_over(tree))
        for statement in tree.body:
            for use in _uses_in(statement, file, names, False, _span(statement)):
                given = (use.line, use.written) in handed and _is_function(use.name)
                yield use._replace(in_step=use.in_step or given)


def _handed_over(node: ast.AST) -> Iterator[tuple[int, str]]:
    """The names that are not called but left for others to call, as an activation or a loss is. Not to a `map`."""
    if written := dotted(node):
        yield getattr(node, "lineno", 0), written
        return
    called = list(getattr(node, "decorator_list", ()))
    if isinstance(node, ast.Call):
        called = [node.func] if dotted(node.func) else []
        if re.search("map|filter|interleave", getattr(node.func, "attr", dotted(node.func))):
            return
    for child in ast.iter_child_nodes(node):
        if child not in called:
            yield from _handed_over(child)


def _is_function(name: str) -> bool:
    package, *parts = name.split(".")
    with contextlib.suppress(AttributeError, ImportError, KeyError):
        return inspect.isroutine(functools.reduce(getattr, parts, sys.modules[package]))
    return False


def _bound(node: ast.AST) -> dict[str, str]:
    """The names that an import gives to parts of TensorFlow."""
    found = {}
    if isinstance(node, ast.Import):
        for each in node.names:
            top = each.name.partition(".")[0]
            found[each.asname or top] = each.name if each.asname else top
    elif isinstance(node, ast.ImportFrom) and not node.level:
        found = {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
    return {name: full for name, full in found.items() if _PACKAGES.match(full)}


def _span(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)


def _uses_in(node: Any, file: str, names: dict[str, str], in_step: bool, span: range) -> Iterator[Use]:
    if written := dotted(node):
        first, dot, rest = written.partition(".")
        if first in names or _LAYERS.search(written):
            yield Use(file, node.lineno, written, names.get(first, first) + dot + rest, in_step, span)
        return
    if isinstance(node, ast.FunctionDef):
        in_step, span = in_step or node.name in IN_THE_STEP, _span(node)
    elif isinstance(node, ast.Call):
        called = dotted(node.func).rpartition(".")[2]
        in_step = in_step or called in ("Lambda", "Activation")
    for child in ast.iter_child_nodes(node):
        yield from _uses_in(child, file, names, in_step, span)


def dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return (before := dotted(node.value)) and f"{before}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
