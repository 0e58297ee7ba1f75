"""Reads what a program would have run after it was taken over on another backend, for what needs TensorFlow."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import os
import re
import sys
import traceback
from types import FrameType
from typing import Any, Iterable, Iterator

from . import backends, source, ties
from .patching import is_own
from .takeover import Work

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_OTHER_STEPS = ("test_step", "predict_step")
# With TensorFlow installed, these work on its own tensors and variables, and not on a model of another backend.
_TAKES_A_MODEL = re.compile(r"tensorflow\.(GradientTape|function|saved_model\.save|train\.Checkpoint)$")
_CONVERTS = "tensorflow.lite.TFLiteConverter.from_keras_model"
_KERAS_NEEDS_IT = re.compile(r"\b(\w+_dataset_from_(directory|array)|split_dataset|TextVectorization|FeatureSpace)$")
_ASKS = re.compile(r"backend|tensorflow|find_spec|TYPE_CHECKING", re.I)


def ties_of(work: Work, path: str, keras: Any) -> list[str]:
    """The lines, as `ties.Tied` has them."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe()) if is_own(frame.f_code.co_filename)]
    callbacks = work.named.get("callbacks") or ()
    callbacks = keras.tree.flatten(getattr(callbacks, "callbacks", callbacks))
    found: list[ties.Use] = []
    with contextlib.suppress(OSError, RecursionError):  # a file that cannot be read is no failure of the program's
        reader = _Reader(path, keras, work.function.__self__, frames)
        reader.follow(callbacks)
        found.extend(reader.uses())
    if _lacks_a_writer(keras) and any(isinstance(each, keras.callbacks.TensorBoard) for each in callbacks):
        found += [ties.Use(each.f_code.co_filename, each.f_lineno, _board(keras)) for each in frames[:1]]
    return ties.worded(found, path)


def _has(package: str) -> bool:
    return package in sys.modules or importlib.util.find_spec(package) is not None


def _takes_tensorboardx(keras: Any) -> bool:
    return hasattr(sys.modules[keras.callbacks.TensorBoard.__module__], "tensorboardx")


def _splits_without_it(keras: Any) -> bool:
    return hasattr(sys.modules[keras.utils.split_dataset.__module__], f"_split_dataset_{backends.name}")


def _lacks_a_writer(keras: Any) -> bool:
    return not (_has("tensorflow") or (_takes_tensorboardx(keras) and _has("tensorboardX")))


def _board(keras: Any) -> str:
    return (
        f"the TensorBoard callback, which needs TensorFlow{' or tensorboardX' * _takes_tensorboardx(keras)} installed"
    )


class _Reader:
    """Follows names from the code that is still to come to the functions and classes that have them."""

    def __init__(self, path: str, keras: Any, model: Any, frames: list[FrameType]) -> None:
        self._keras, self._model, self._frames, self._path = keras, model, frames, path
        self._files = ties.own_files(path, [(each.f_code.co_filename, each.f_lineno) for each in frames])
        self._trees = {name: tree for file in self._files for name, tree in source.trees(file)}
        self._reached: dict[ast.AST, str] = {}
        """Each node that may yet run, and its file."""
        self._named: set[str] = set()
        self._trained = {kind.__name__ for layer in model._flatten_layers() for kind in type(layer).__mro__}
        variables = [each for frame in frames for each in (*frame.f_globals.items(), *frame.f_locals.items())]
        self._models = {name for name, value in variables if issubclass(type(value), keras.layers.Layer)}

    def follow(self, callbacks: Iterable[Any]) -> None:
        for frame in self._frames:
            for name, tree in self._pieces(frame.f_code.co_filename):
                self._reach(_rest(_body(tree, frame), frame.f_lineno), name)
        if source.is_notebook(self._path) and self._frames:
            cells = [name for name in self._trees if name.startswith(self._path)]
            now = self._frames[-1].f_code.co_filename
            for name in cells[cells.index(now) + 1 :] if now in cells else ():
                self._reach(self._trees[name].body, name)
        for each in (self._model, *callbacks):
            self._named.update(kind.__name__ for kind in type(each).__mro__)
        for code in (getattr(value, "__code__", None) for each in callbacks for value in vars(each).values()):
            self._named.update([code.co_name, *code.co_names] if code and is_own(code.co_filename) else [])
        defined = [each for name, tree in self._trees.items() for each in _definitions(tree, name, "")]
        while more := [(node, name) for node, name, owner in defined if self._comes_next(node, owner)]:
            for node, name in more:
                self._reached[node] = name
                self._reach([*getattr(node, "decorator_list", ()), *node.body], name)

    def _pieces(self, file: str) -> Iterator[tuple[str, ast.Module]]:
        return (each for each in self._trees.items() if os.path.realpath(each[0]) == os.path.realpath(file))

    def _comes_next(self, node: Any, owner: str) -> bool:
        """`owner` is its class, if it is a method. The model's own layers have run, and so are known to work."""
        if node in self._reached:
            return False
        if not owner:
            return node.name in self._named
        if node.name in ties.IN_THE_STEP or node.name.startswith(("on_", "__")):
            return owner in self._named and (node.name in _OTHER_STEPS or owner not in self._trained)
        return node.name in self._named

    def _reach(self, nodes: Iterable[ast.AST], file: str) -> None:
        for node in nodes:
            if not isinstance(node, _DEFINITIONS):
                self._reached[node] = file
                self._named.add(getattr(node, "id", "") or getattr(node, "attr", ""))
                self._reach(_unguarded(node), file)

    def uses(self) -> Iterator[ties.Use]:
        lines = {(file, getattr(node, "lineno", 0)) for node, file in self._reached.items()}
        for file in self._files:
            uses = [use for use in ties.uses(file) if (use.file, use.line) in lines]
            if _has("tensorflow"):
                yield from filter(self._is_in_the_way, uses)
            else:  # what an import that did not fail has named is not in use
                yield from (use for use in uses if not use.name)
        if not _has("tensorflow"):
            yield from self._of_keras()

    def _is_in_the_way(self, use: ties.Use) -> bool:
        if _TAKES_A_MODEL.match(use.name):
            return self._meets_a_model(use)
        return use.name == _CONVERTS or (use.in_step and ties.is_an_op(use))

    def _meets_a_model(self, use: ties.Use) -> bool:
        """In its statement, which for a `with` or a decorator includes the body."""
        holding = [
            node
            for node in ast.walk(self._trees[use.file])
            if isinstance(node, ast.stmt) and _first_line(node) <= use.line <= _last_line(node)
        ]
        for node in ast.walk(holding[-1]):
            written = ties.dotted(node)
            if written in self._models or (written.lower().endswith("model") and not use.written.startswith(written)):
                return True
        return False

    def _of_keras(self) -> Iterator[ties.Use]:
        for node, file in self._reached.items():
            if isinstance(node, ast.Call) and not any(each.arg == "format" for each in node.keywords):
                called = ties.dotted(node.func)
                exports = called.endswith(".export") and called[: -len(".export")] in self._models
                if self._is_a_utility_on_it(called) or (exports and len(node.args) < 2):
                    yield ties.Use(file, node.lineno, called + ties.NEEDS_IT)

    def _is_a_utility_on_it(self, called: str) -> bool:
        if called.endswith("split_dataset") and _splits_without_it(self._keras):
            return False
        return bool(_KERAS_NEEDS_IT.search(called)) and not self._is_defined(called)

    def _is_defined(self, name: str) -> bool:
        return any(getattr(node, "name", "") == name.rpartition(".")[2] for node in self._reached)


def _first_line(node: Any) -> int:
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))))


def _last_line(node: Any) -> int:
    return int(node.end_lineno)


def _body(tree: ast.Module, frame: FrameType) -> list[ast.stmt]:
    code = frame.f_code
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and (node.name, _first_line(node)) == (code.co_name, code.co_firstlineno):
            return node.body
    return tree.body if code.co_name == "<module>" else []


def _rest(block: list[Any], line: int) -> Iterator[ast.AST]:
    """The statements that follow the one at this line, which has worked out its arguments."""
    for node in block:
        if node.lineno > line:
            yield node
        elif line <= _last_line(node):
            for part in ("body", "orelse", "finalbody"):
                inner = getattr(node, part, [])
                if inner and (not isinstance(node, ast.If) or inner[0].lineno <= line):
                    yield from _rest(inner, line)


def _definitions(node: ast.AST, file: str, owner: str) -> Iterator[tuple[Any, str, str]]:
    for child in _unguarded(node):
        if isinstance(child, _DEFINITIONS):
            yield child, file, owner
            yield from _definitions(child, file, child.name * isinstance(child, ast.ClassDef))
        else:
            yield from _definitions(child, file, owner)


def _unguarded(node: ast.AST) -> Iterable[ast.AST]:
    """Its children, without the code that first asks which backend it has, or whose failure is caught."""
    if isinstance(node, (ast.If, ast.IfExp)) and _ASKS.search(ast.dump(node.test)):
        return [node.test]
    if isinstance(node, ast.Try):
        caught = " ".join(ast.dump(each.type) if each.type else "Exception" for each in node.handlers)
        if re.search("Exception|ImportError|ModuleNotFoundError", caught):
            return node.finalbody
    return ast.iter_child_nodes(node)
