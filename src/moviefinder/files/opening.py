"""Open a user's file or ZIP, within the limits of the `imports` settings."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from moviefinder.errors import InputError
from moviefinder.language.text import printable
from moviefinder.settings.decoding import decode_text
from moviefinder.settings.sections import ImportSettings

_FENCE = re.compile(r"^```\w* *$", re.M)
_MB = 1_000_000
_MAX_MEMBERS = 5000


class File(NamedTuple):
    name: str
    content: bytes

    @property
    def is_zip(self) -> bool:
        return self.content.startswith((b"PK\3\4", b"PK\5\6"))

    @property
    def is_workbook(self) -> bool:
        return self.is_zip and b"xl/workbook.xml" in self.content

    def text(self) -> str:
        text = decode_text(self.content)
        if text is None or text.startswith(("%PDF", "{\\rtf")):
            raise InputError(f"{self.name} is not plain text. Save it as CSV in UTF-8, or as xlsx.")
        # Text copied from a chat comes in a fence. The lines stay, to keep their numbers.
        return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


Source = str | os.PathLike[str] | tuple[str, bytes]
"""A path, or an upload's name and bytes."""


def open_file(source: Source, limits: ImportSettings) -> File:
    most = int(limits.max_file_mb * _MB)
    if isinstance(source, tuple):
        name, content = source
        size = len(content)
    else:
        path = Path(source).expanduser()
        # Letterboxd's likes are told from its watched films by their folder alone.
        name = f"likes/{path.name}" if path.parent.name == "likes" else path.name
        try:
            with path.open("rb") as stream:
                size = os.fstat(stream.fileno()).st_size
                content = b"" if size > most else stream.read(most + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {path}: {cause}. Give the path of a file.") from None
    name = printable(name)[-200:] or "the file"
    if max(size, len(content)) > most:
        raise InputError(
            f"{name} is larger than {limits.max_file_mb:g} MB. "
            "Split it, or raise imports.max_file_mb."
        )
    return File(name, content)


@contextmanager
def open_zip(file: File, limits: ImportSettings) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            members = archive.infolist()
            if len(members) > _MAX_MEMBERS:
                raise InputError(f"{file.name} holds more than {_MAX_MEMBERS:,} files. Unpack it.")
            # The sizes can be trusted, as zipfile reads no more of a member than it declares.
            if sum(member.file_size for member in members) > limits.max_unpacked_mb * _MB:
                raise InputError(
                    f"{file.name} unpacks to more than {limits.max_unpacked_mb:g} MB. "
                    "Split it, or raise imports.max_unpacked_mb."
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(
            f"{file.name} is damaged or locked with a password. Download or save it again."
        ) from error


def check_rows(count: int, name: str, limits: ImportSettings) -> None:
    if count > limits.max_rows:
        raise InputError(
            f"{name} has more than {limits.max_rows:,} rows. Split it, or raise imports.max_rows."
        )
