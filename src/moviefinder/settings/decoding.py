"""Turn a user's file into text."""

import codecs
from typing import NamedTuple

WINDOWS = "windows-1252"


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded | None:
    """UTF-8, UTF-16 with its mark or Windows-1252, with plain line ends. None if it is not text."""
    if not content.removeprefix(codecs.BOM_UTF8):  # The library would log a warning.
        return Decoded("", "utf-8")
    from bs4.dammit import UnicodeDammit  # Most commands read no file.

    # Latin-1 takes the five bytes that Windows-1252 lacks, so that nothing is ever guessed.
    found = UnicodeDammit(
        content, [encoding] if encoding else [], user_encodings=["utf-8", WINDOWS, "latin-1"]
    )
    if "\0" in (text := found.unicode_markup or ""):
        return None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, (found.original_encoding or "utf-8").replace("latin-1", WINDOWS))
