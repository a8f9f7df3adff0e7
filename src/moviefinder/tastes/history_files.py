"""Read viewing histories: the exports of Letterboxd and IMDb, our own, and lists of titles."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from moviefinder.errors import InputError
from moviefinder.files import cells
from moviefinder.files.cells import BadCell, Problem
from moviefinder.files.opening import File, check_rows, open_zip
from moviefinder.files.tables import Row, Table, heading_key, read_table
from moviefinder.language.text import printable
from moviefinder.language.title_keys import spelling
from moviefinder.settings.sections import ImportSettings
from moviefinder.tastes.store import KINDS, Imported, Kind

LISTED = "listed"
"""The kind of a film on a list of any sort: wanted, unless it has been seen."""

_COLUMNS = {
    "title": cells.TITLE_HEADINGS,
    "original": "originaltitle",
    "year": cells.YEAR_HEADINGS,
    "imdb": cells.IMDB_HEADINGS,
    "tmdb": "tmdbid",
    "film_id": "filmid",
    "rating": "yourrating yourated ratingoutof5 rating10 myrating rating stars score",
    "logged": "daterated date created",
    "watched": "watcheddate datewatched watchedon watchedat dateseen",
    "type": "titletype type",
    "status": "status",
}
_SCALES = {"yourrating": 10, "yourated": 10, "rating10": 10, "ratingoutof5": 5, "letterboxduri": 5}
_NOT_A_FILM = re.compile(r"serie|episod|game|podcast|^tv$|show")
_NOT_HISTORY = re.compile(
    r"(?:^|/)(?:__macosx/|deleted/|orphaned/|\.|(?:profile|comments|likes/(?:lists|reviews))\.csv)"
)
_STATUSES = {heading_key(kind): kind for kind in KINDS} | {
    "watched": "seen",
    "watchlist": "want_to_see",
    "towatch": "want_to_see",
    "wanttowatch": "want_to_see",
}


class Entry(NamedTuple):
    file: str
    line: int
    record: Imported


@dataclass
class Export:
    """What was read from a file."""

    entries: list[Entry] = field(default_factory=list)
    television: list[Problem] = field(default_factory=list)
    bad: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: int = 0


def read_export(file: File, limits: ImportSettings, kind: Kind | None = None) -> Export:
    """`kind` overrides what the file implies of its films."""
    export = Export()
    if file.is_zip and not file.is_workbook:
        with open_zip(file, limits) as archive:
            for name in sorted(archive.namelist()):
                if name.lower().endswith(".csv") and not _NOT_HISTORY.search(_path(name)):
                    member = File(printable(name), archive.read(name))
                    _read(export, member.name, read_table(member, _COLUMNS, limits), kind)
                    check_rows(export.rows, file.name, limits)
    else:
        table = read_table(file, _COLUMNS, limits)
        if {"username", "emailaddress"} <= table.headings:
            raise InputError(f"{file.name} is a profile. Import the whole ZIP, or watched.csv.")
        _read(export, file.name, table, kind)
    if not export.rows:
        raise InputError(
            f"{file.name} names no film. Give a Letterboxd or IMDb export, or a title on each line."
        )
    return export


def _path(name: str) -> str:
    return name.lower().replace("\\", "/")


def _read(export: Export, name: str, table: Table, kind: Kind | None) -> None:
    headings = table.headings
    is_list = "position" in headings and bool(headings & {"const", "url"})
    is_letterboxd = "letterboxduri" in headings or is_list
    source = "imdb" if "const" in headings else "letterboxd" if is_letterboxd else "list"
    if re.search(r"watch.?list|to.?(?:watch|see)", _path(name).rsplit("/", 1)[-1]):
        implied = "want_to_see"
    elif re.search(r"(?:^|/)(?:likes/)?films[^/]*$", _path(name)) and "letterboxduri" in headings:
        implied = "seen liked"
    else:
        implied = LISTED if is_list else "seen"
    scale = next((scale for key, scale in _SCALES.items() if key in headings), 0)
    if not scale:
        top = max(
            (cells.read_number(r.cells.get("rating", "")) or 0 for r in table.rows), default=0
        )
        scale = 10 if top > 5 else 5
        if top:
            export.notes.append(f"The ratings in {name} were read as out of {scale}.")
    dates = (row.cells.get(column, "") for row in table.rows for column in ("logged", "watched"))
    layout = _Layout(name, source, implied, kind, scale, cells.day_comes_first(dates))
    undated: list[Problem] = []
    for row in table.rows:
        export.rows += 1
        title = row.cells.get("title", "")
        try:
            if row.problem:
                raise BadCell(row.problem)
            if _NOT_A_FILM.search(heading_key(row.cells.get("type", ""))):
                export.television.append(Problem(name, row.line, title, row.cells["type"]))
            else:
                export.entries.append(Entry(name, row.line, _record(row, layout, undated)))
        except BadCell as error:
            export.bad.append(Problem(name, row.line, title, str(error)))
    if undated:
        export.notes.append(f"Dates left out: {len(undated)}. The first is in {undated[0]}.")


class _Layout(NamedTuple):
    file: str
    source: str
    implied: str
    kind: Kind | None
    scale: int
    day_first: bool | None


def _record(row: Row, layout: _Layout, undated: list[Problem]) -> Imported:
    get = row.cells.get
    imdb_id = cells.read_imdb_id(get("imdb"))
    title = cells.read_title(get("title") or imdb_id)
    year, rating = cells.read_year(get("year")), cells.read_rating(get("rating"), layout.scale)
    dates: dict[str, str | None] = {"logged": None, "watched": None}
    for column in dates:
        try:
            dates[column] = cells.read_date(get(column), layout.day_first)
        except BadCell as error:
            undated.append(Problem(layout.file, row.line, title, str(error)))
    stated = [_STATUSES.get(heading_key(word)) for word in re.split("[,;+]", get("status", ""))]
    kinds = layout.kind or " ".join(filter(None, stated)) or ("seen" if rating else layout.implied)
    if layout.kind in ("liked", "disliked"):
        kinds = f"seen {kinds}"
    if rating and layout.implied == "want_to_see" and kinds == "seen" and not layout.kind:
        kinds = "seen want_to_see"
    query = title
    if (original := get("original", title)[: len(title) + 100]) != title and len(title) < 150:
        query += f" aka {original}"
    tmdb_id = cells.read_number(get("tmdb", ""))
    ids = [imdb_id, f"tmdb:{tmdb_id:.0f}" if tmdb_id else None]
    return Imported(
        name=imdb_id or f"{spelling(title) or title} {year or ''}".strip(),
        title=title,
        year=year,
        query=" ".join([query, *filter(None, ids)]),
        kinds=kinds,
        rating=rating,
        source=layout.source,
        film_id=get("film_id"),
        logged=dates["logged"],
        watched=dates["watched"],
    )
