"""Shortens text between words only: the doctor could not recognise half a name or token, to redact it."""

import textwrap


def first_words(text: str, most: int) -> str:
    """On one line."""
    return textwrap.shorten(text, most, placeholder="…", break_long_words=False, break_on_hyphens=False)


def first_lines(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return text[:most].rpartition("\n")[0] or first_words(text[: 2 * most], most)


def last_lines(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return text[-most:].partition("\n")[2] or first_words(text.rstrip().rpartition("\n")[2], most)


def both_ends(text: str, most: int) -> str:
    """An op's error has its type at the top and its message at the bottom, with pages of stack between."""
    return text if len(text) <= most else f"{first_lines(text, most // 2)}\n{last_lines(text, most // 2)}"
