"""The worker's side of the conversation: one JSON line for each request, announcement and answer."""

from __future__ import annotations

import faulthandler
import importlib
import itertools
import json
import os
import resource
import sys
import traceback
from typing import IO, Any, Iterable, NoReturn

from . import words

_events: IO[str] | None = None
_requests: Iterable[str] = ()
_request = ""


def announce(stage: str) -> None:
    """Say what comes next, so that a crash or a hang can be pinned on it."""
    _send({"stage": stage})


def _send(event: dict[str, Any]) -> None:
    line = json.dumps(event, allow_nan=False)  # JSON has no NaN: results carry an explicit flag
    if _events:
        _events.write(line + "\n")
        _events.flush()


def serve(requests_fd: int, events_fd: int) -> NoReturn:
    global _events, _requests
    faulthandler.enable(all_threads=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not leave gigabytes in the user's folder
    del sys.argv[1:]
    _events, _requests = os.fdopen(events_fd, "w"), os.fdopen(requests_fd)
    _answer(_requests)


def start_over() -> NoReturn:
    """Make the current call again, and every later one, from here. Whatever called this is never returned to."""
    _answer(itertools.chain([_request], _requests))


def _answer(requests: Iterable[str]) -> NoReturn:
    global _request
    try:
        for _request in requests:
            request = json.loads(_request)
            module, name = request["function"].split(".")
            try:
                value = getattr(importlib.import_module("." + module, __package__), name)(**request["arguments"])
                sys.stdout.flush()
                _send({"status": "ok", "value": value})
            except (Exception, SystemExit) as error:
                traceback.print_exc()
                sys.stderr.flush()
                _send({"status": "raised", "error": words.both_ends(f"{type(error).__name__}: {error}", 8000)})
    finally:
        os._exit(1)  # unwinding would run the `finally` blocks and exit handlers of a program that was taken over
