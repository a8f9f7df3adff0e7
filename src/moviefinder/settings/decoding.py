"""Turn a user's file into text."""

import codecs

# Python keeps a byte that is not UTF-8 as a lone surrogate.
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def decode_text(content: bytes) -> str | None:
    """UTF-8, UTF-16 with its mark or Windows-1252, with plain line ends. None if it is not text."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    else:
        try:
            text = content.decode("utf-8")
        except UnicodeDecodeError:
            text = content.decode("utf-8", "surrogateescape").translate(_WINDOWS)
    if "\0" in text:
        return None
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
