"""Fetch the pinned source files, resuming broken downloads and checking every hash."""

import gzip
import hashlib
import json
import shutil
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx

from moviefinder.errors import InputError, ServiceError
from moviefinder.infra.http import retry_after
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.settings.resources import packaged

REQUIRED_SOURCE = "plots"
_ATTEMPTS = 3
_RATE_LIMIT_PAUSE, _LONGEST_PAUSE = 30, 600


@dataclass(frozen=True, slots=True)
class SourceFile:
    source: str
    path: str
    bytes: int
    sha256: str


def pinned_files() -> list[SourceFile]:
    manifest = json.loads((packaged("corpus") / "sources.json").read_text("utf-8"))
    return [SourceFile(**entry) for entry in manifest["files"]]


def fetch_sources(
    files: Sequence[SourceFile],
    base: str,
    folder: Path,
    timeout: float,
    progress: Progress = SILENT,
) -> dict[str, list[Path]]:
    """Bring the files from a URL or a folder into `folder`, and list them by source.

    A source with a file that cannot be had is left out with a warning, unless it is the plots.
    """
    remote = base.startswith(("http://", "https://"))
    if not remote and not Path(base).is_dir():
        raise InputError(f"The mirror {base} is neither a folder nor an http(s) address.")
    total, done = sum(file.bytes for file in files), 0
    fetched: dict[str, list[Path]] = defaultdict(list)
    failed: set[str] = set()

    def report(received: int) -> None:
        progress.update("Downloading", min(done + received, total), total)

    with httpx.Client(timeout=timeout, follow_redirects=True) as client:
        for file in sorted(files, key=lambda file: file.source != REQUIRED_SOURCE):
            target = folder / file.source / Path(file.path).name
            try:
                if file.source not in failed and not _is_intact(target, file):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    if remote:
                        url = f"{base.rstrip('/')}/{file.path}"
                        _download(client, url, target, file, report, progress.warn)
                    else:
                        _copy(Path(base) / file.path, target, file)
                fetched[file.source].append(target)
            except ServiceError as error:
                if file.source == REQUIRED_SOURCE:
                    raise ServiceError(
                        f"{error} Run `moviefinder setup` again to resume, "
                        "or name another copy with --mirror."
                    ) from error
                failed.add(file.source)
                progress.warn(f"{error} Going on without the source '{file.source}'.")
            done += file.bytes
            report(0)
    return {source: paths for source, paths in fetched.items() if source not in failed}


def _is_intact(path: Path, file: SourceFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.bytes:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _copy(origin: Path, target: Path, file: SourceFile) -> None:
    packed = origin.with_name(f"{origin.name}.gz")
    if origin.is_file():
        shutil.copyfile(origin, target)
    elif packed.is_file():
        _unpack(packed, target, file)
    else:
        raise ServiceError(f"The mirror has no {file.path}.")
    _check(target, file)


def _unpack(packed: Path, target: Path, file: SourceFile) -> None:
    try:
        with gzip.open(packed) as stream:
            content = stream.read(file.bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ServiceError(f"The copy of {file.path} is damaged.") from error
    target.write_bytes(content)


def _check(target: Path, file: SourceFile) -> None:
    if not _is_intact(target, file):
        target.unlink()
        raise ServiceError(f"The copy of {file.path} does not have the pinned SHA-256.")


def _download(
    client: httpx.Client,
    url: str,
    target: Path,
    file: SourceFile,
    report: Callable[[int], None],
    warn: Callable[[str], None],
) -> None:
    part = target.with_name(f"{target.name}.part")
    packed = target.with_name(f"{target.name}.gz.part")
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            if _receive(client, url, part, file, report):
                part.replace(target)
            elif _receive(client, f"{url}.gz", packed, file, report):
                try:
                    _unpack(packed, target, file)
                finally:
                    packed.unlink()
            else:
                raise ServiceError(f"The server has no {file.path}.")
            _check(target, file)
            return
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause, wait = type(error).__name__, 0.0
            if isinstance(error, httpx.HTTPStatusError):
                cause, wait = f"HTTP {error.response.status_code}", retry_after(error.response)
                wait = wait or _RATE_LIMIT_PAUSE * attempt * (error.response.status_code == 429)
            if attempt == _ATTEMPTS or wait > _LONGEST_PAUSE:
                later = f" The server asks for a pause of {wait:.0f} s." * bool(wait)
                raise ServiceError(f"Cannot download {file.path} ({cause}).{later}") from error
            if wait:
                warn(f"The server asks for a pause ({cause}). Going on in {wait:.0f} s.")
                time.sleep(wait)


def _receive(
    client: httpx.Client, url: str, part: Path, file: SourceFile, report: Callable[[int], None]
) -> bool:
    """Complete `part` from the URL. False if the server has no such file."""
    have = part.stat().st_size if part.exists() else 0
    # Offsets count plain bytes, so the rest of a file must not come compressed.
    headers = {"Range": f"bytes={have}-", "Accept-Encoding": "identity"} if have else {}
    with client.stream("GET", url, headers=headers) as response:
        if response.status_code == httpx.codes.NOT_FOUND:
            return False
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return True
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as stream:
            for chunk in response.iter_bytes():
                stream.write(chunk)
                report(stream.tell())
                if stream.tell() > file.bytes + 1024:
                    break
    return True
