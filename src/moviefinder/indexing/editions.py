"""Which edition of the merging rules made an index's facts. Any edition keeps answering."""

from pathlib import Path

from moviefinder.search.index import Index
from moviefinder.settings import Settings

ADVICE = "Run `moviefinder setup` again for better genres, lengths and credits."
_STAMP = "facts-2"  # The first edition left none.


def stamp(folder: Path) -> None:
    (folder / _STAMP).touch()


def is_outdated(index: Index) -> bool:
    folder = index.folder
    return bool(folder and folder.is_dir() and not (folder / _STAMP).exists())


def advice_once(index: Index, settings: Settings) -> list[str]:
    """A home that cannot note having been told is not told, and `doctor` still says it."""
    if not is_outdated(index):
        return []
    try:
        (settings.home / f"advised-{_STAMP}").touch(exist_ok=False)
    except OSError:
        return []
    return [ADVICE]
