"""What an exception says, without all that TensorFlow, AutoGraph and Keras wrap round it."""

import re

from tfdoctor.privacy.shorten import shortened

_DECORATION = re.compile(
    r"tensorflow\.python\.framework\.errors_impl\.|\{\{function_node \S+\}\} ?| ?\[Op:__inference\S*|\x1b\[\d+m"
)
_EXCEPTION = re.compile(r"(?m)^ *[\w.]*(Error|Exception|Exit)\b(:|$)")
_OF_A_GRAPH = re.compile(r"Graph execution error:|\b\d+ root error\(s\) found\.")
_ROOT = re.compile(r"(?m)^ +\(\d+\) ([\w ]+): +(.*)")
_CONSEQUENCES = ("OUT_OF_RANGE", "CANCELLED", "ABORTED")
"""A step that fails stops its own input, whose error may be listed first."""
_STACK = re.compile(r'(?m)\A(?s:.*)^Node: .*|^( *)File ".*(\n\1 .*)*|^(Detected at node|<stack traces).*')
_AFTERWORD = re.compile(r"\n(\t \[\[| *(Call a|A)rguments received)")
"""The name of an op's node, or a layer's arguments."""
_LEADS_IN = re.compile(r"Exception encountered|:$")


def message_of(error: str, most: int) -> str:
    """The innermost exception's type and message, on one line. A long one keeps its last line too."""
    said = _said(error)
    if len(whole := " ".join(said)) <= most or len(said) == 1:
        return shortened(whole, most)
    last = shortened(said[-1], most // 3)
    return f"{shortened(' '.join(said[:-1]), most - len(last) - 1)} {last}"


def last_words(traceback: str) -> str:
    """The start of the last exception, whose head may have been cut off. With none, the last line."""
    last = traceback.strip().rpartition("\n")[2]
    died = last.startswith(("killed by", "exited with status"))
    raised = not died and (_EXCEPTION.search(traceback) or "[Op:__inference" in last)
    return shortened("".join(_said(traceback if raised else last)[:1]), 240)


def _said(text: str) -> list[str]:
    text = _DECORATION.sub("", text)
    start = max((found.start() for found in _EXCEPTION.finditer(text)), default=0)
    text = text[start:]
    if graph := _OF_A_GRAPH.search(text):
        rest = text[graph.end() :]
        roots = [message for _, message in sorted(_ROOT.findall(rest), key=lambda root: root[0] in _CONSEQUENCES)]
        kind = text[: graph.start()] if _EXCEPTION.match(text) else ""
        text = kind + (roots or _lines(rest) or [graph[0]])[0]
    lines = _lines(text)
    return [" ".join(lines[:2]), *lines[2:]] if lines and _LEADS_IN.search(lines[0]) else lines


def _lines(text: str) -> list[str]:
    own = _STACK.sub("", _AFTERWORD.split(text, maxsplit=1)[0])
    return [" ".join(line.split()) for line in own.splitlines() if line.strip()]
