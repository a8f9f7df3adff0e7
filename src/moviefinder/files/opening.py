"""Open a user's file or ZIP, within the limits of the `imports` settings."""

import codecs
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from moviefinder.errors import InputError
from moviefinder.language.text import printable
from moviefinder.settings.decoding import WINDOWS, Decoded, decode
from moviefinder.settings.sections import ImportSettings

_FENCE = re.compile(r"^```\w* *$", re.M)
_MB = 1_000_000
_MAX_MEMBERS, _MAX_SQUEEZE = 5000, 60
_STREAMED_FROM = 16 * _MB
LINES_A_ROW = 20
"""Even with cells of many lines, a file has on the whole no more."""
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class TooLarge(InputError):
    """It refuses the whole archive, as no part of a history should be lost to a limit."""


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    encoding: str | None = None
    """As the user stated it."""
    more: Iterable[str] = ()
    """Further runs of lines, of a file that is still being unpacked."""

    @property
    def is_zip(self) -> bool:
        return self.content.startswith((b"PK\3\4", b"PK\5\6"))

    @property
    def is_workbook(self) -> bool:
        return self.is_zip and b"xl/workbook.xml" in self.content

    def text(self) -> str:
        text = self._decoded.text
        # Text copied from a chat comes in a fence. The lines stay, to keep their numbers.
        return _FENCE.sub("", text) if text.lstrip().startswith("```") else text

    def doubts(self, titles: Iterable[str]) -> list[str]:
        """Any bytes can be read as Windows-1252, so the user is shown what came of them."""
        if self.is_zip or self.encoding or self._decoded.encoding != WINDOWS:
            return []
        shown = next((f', with the title "{t[:80]}"' for t in titles if not t.isascii()), "")
        return [
            f"{self.name} was read as Windows-1252{shown}. If letters look wrong, give the file's "
            "encoding, as in --encoding cp1251, or save it as UTF-8."
        ]

    @cached_property
    def _decoded(self) -> Decoded:
        found = decode(self.content, self.encoding)
        if found is None or found.text.startswith(("%PDF", "{\\rtf")):
            raise InputError(f"{self.name} is not plain text. Save it as CSV in UTF-8, or as xlsx.")
        if self.encoding and codecs.lookup(found.encoding) != codecs.lookup(self.encoding):
            raise InputError(f"{self.name} is not in {self.encoding}. Name another encoding.")
        return found


Source = str | os.PathLike[str] | tuple[str, bytes]
"""A path, or an upload's name and bytes."""


def open_file(source: Source, limits: ImportSettings, encoding: str | None = None) -> File:
    try:
        " ".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is no encoding. Give one such as cp1251.") from None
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
    return File(name, content, encoding)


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
    except DAMAGE as error:
        raise InputError(
            f"{file.name} is damaged or locked with a password. Download or save it again."
        ) from error


def check_squeeze(members: Iterable[zipfile.ZipInfo], name: str) -> None:
    """For what is held in memory whole."""
    if any(each.file_size > max(_MB, _MAX_SQUEEZE * each.compress_size) for each in members):
        raise TooLarge(
            f"{name} unpacks to over {_MAX_SQUEEZE} times its size, as no list of films does. "
            "If it is one, save it as CSV."
        )


def read_member(
    archive: zipfile.ZipFile, path: str, limits: ImportSettings, encoding: str | None
) -> File:
    """A large table is unpacked only as its rows are read."""
    member, name = archive.getinfo(path), printable(path)
    if path.lower().endswith(".json"):
        check_squeeze([member], name)
    elif member.file_size > _STREAMED_FROM:
        pieces = _pieces(archive, member, limits, encoding or "utf-8-sig")
        return File(name, next(pieces, "").encode(), more=pieces)
    return File(name, archive.read(member), encoding)


def _pieces(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, limits: ImportSettings, encoding: str
) -> Iterator[str]:
    """Runs of whole lines, each without its last line break."""
    name, lines = printable(member.filename), 0
    try:
        with io.TextIOWrapper(archive.open(member), encoding) as stream:
            while piece := stream.read(_MB):
                if len(end := stream.readline(_MB)) == _MB:
                    raise TooLarge(
                        f"{name} has a line of over a megabyte, as no list of films does."
                    )
                lines += piece.count("\n")
                check_rows(lines // LINES_A_ROW, name, limits)
                yield (piece + end).removesuffix("\n")
    except UnicodeError:
        raise InputError(
            f"{name} is not in {encoding}. Name its encoding with --encoding."
        ) from None


def check_rows(count: int, name: str, limits: ImportSettings) -> None:
    if count > limits.max_rows:
        raise TooLarge(
            f"{name} has more than {limits.max_rows:,} rows. Split it, or raise imports.max_rows."
        )
