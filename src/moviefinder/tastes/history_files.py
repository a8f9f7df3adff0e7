"""Read viewing histories: the services' exports, our own, and lists of titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from zipfile import ZipFile

from moviefinder.errors import InputError
from moviefinder.files import cells
from moviefinder.files.cells import BadCell, Problem
from moviefinder.files.opening import DAMAGE, File, TooLarge, check_rows, open_zip, read_member
from moviefinder.files.tables import Row, Table, read_table, unused_columns
from moviefinder.language.text import printable
from moviefinder.language.title_keys import spelling
from moviefinder.settings import Settings
from moviefinder.settings.advanced import MarkTuning
from moviefinder.settings.sections import ImportSettings
from moviefinder.tastes import netflix, statuses
from moviefinder.tastes.store import Imported, Kind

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
    "logged": "daterated ratedat date created eventutcts listedat datum fecha data дата 日付 날짜",
    "watched": "watcheddate datewatched watchedon watchedat lastwatchedat dateseen starttime",
    "type": cells.TYPE_HEADINGS,
    "status": "status watchstatus",
    "seen": "watched seen seenit watchedit viewed gesehen",
    "liked": "liked favorite favourite",
    "profile": "profilename",
    "played": "duration",
    "extra": "supplementalvideotype",
    "thumbs": "thumbsvalue",
    "netflix stars": "starvalue",
}
_SCALES = {
    **dict.fromkeys(("yourrating", "yourated", "rating10", "ratedat"), 10),
    **dict.fromkeys(("ratingoutof5", "letterboxduri"), 5),
}
_NOT_HISTORY = re.compile(
    r"(?:^|/)(?:__macosx/|deleted/|orphaned/|\.|(?:profile|comments|likes/(?:lists|reviews))\.csv)"
)
_ADVICE = "Give an export of Letterboxd, IMDb, Netflix or Trakt, or a title on each line."
_TRAKT = re.compile(r"(?:history|watched|ratings|watchlist)[^/]*\.json$")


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


def read_export(
    file: File, settings: Settings, kind: Kind | None = None, profile: str | None = None
) -> Export:
    """`kind` overrides what the file implies of its films. `profile` chooses one of Netflix's."""
    export, limits = Export(), settings.imports
    if file.is_zip and not file.is_workbook:
        with open_zip(file, limits) as archive:
            for member, table in _members(archive, file, limits, export):
                profile = _read(export, member, table, kind, profile, settings.advanced.marks)
                check_rows(export.rows, file.name, limits)
    else:
        table = read_table(file, _COLUMNS, limits)
        if {"username", "emailaddress"} <= table.headings:
            raise InputError(f"{file.name} is a profile. Import the whole ZIP, or watched.csv.")
        _read(export, file, table, kind, profile, settings.advanced.marks)
    if not export.entries:
        causes = [*map(str, export.bad[:1]), *export.notes[:3]]
        causes += [f"It has television: {each}" for each in export.television[:1]]
        advice = " ".join(f"{cause.rstrip('.')}." for cause in causes) or _ADVICE
        raise InputError(f"{file.name} names no film to mark. {advice}")
    return export


def _members(
    archive: ZipFile, file: File, limits: ImportSettings, export: Export
) -> Iterator[tuple[File, Table]]:
    """One at a time. A member that cannot be read is reported, and the rest go on."""
    names = [name for name in archive.namelist() if not _NOT_HISTORY.search(_path(name))]
    endings: tuple[str, ...] = (".csv",)
    if any(_path(name).endswith(netflix.MEMBERS[0]) for name in names):
        endings = netflix.MEMBERS  # The rest are bills, devices and searches.
    wanted = [name for name in names if _path(name).endswith(endings) or _TRAKT.search(_path(name))]
    for name in sorted(wanted, key=lambda name: (netflix.MEMBERS[0] not in _path(name), name)):
        try:
            member = read_member(archive, name, limits, file.encoding)
            table = read_table(member, _COLUMNS, limits)
        except TooLarge:
            raise
        except (InputError, *DAMAGE) as error:
            cause = str(error) if isinstance(error, InputError) else "it is damaged or locked"
            export.bad.append(Problem(printable(name), 1, "", cause))
        else:
            yield member, table


def _path(name: str) -> str:
    return name.lower().replace("\\", "/")


def _read(
    export: Export,
    file: File,
    table: Table,
    kind: Kind | None,
    profile: str | None,
    tuning: MarkTuning,
) -> str | None:
    """Returns the profile that was read, so that an archive's files agree on it."""
    name, headings = file.name, table.headings
    if "profilename" in headings:
        table = netflix.one_viewers(table, name, profile, tuning.seen_minutes, export.notes)
        profile = next((row.cells.get("profile") for row in table.rows), profile)
    if not any(statuses.is_status(row.cells.get("status", "")) for row in table.rows):
        rows = [row._replace(cells=row.cells | {"status": ""}) for row in table.rows]
        table = table._replace(
            rows=rows, unused=table.unused + ("Status",) * ("status" in headings)
        )
    layout, episodes = _layout(table, name, kind, export.notes), netflix.episodes(table)
    if layout.source == "list":  # A service's export has many columns that nobody would miss.
        export.notes += unused_columns(table, name)
    export.notes += file.doubts(row.cells.get("title", "") for row in table.rows)
    undated: list[Problem] = []
    unseen = 0
    for row in table.rows:
        export.rows += 1
        title = row.cells.get("title", "")
        try:
            if row.problem:
                raise BadCell(row.problem)
            if cells.is_no_film(row.cells.get("type")):
                export.television.append(Problem(name, row.line, title, row.cells["type"]))
            elif row.line in episodes and layout.source in ("list", "netflix"):
                export.television.append(Problem(name, row.line, title, "an episode"))
            elif (record := _record(row, layout, undated)).kinds:
                export.entries.append(Entry(name, row.line, record))
            else:
                unseen += 1
        except BadCell as error:
            export.bad.append(Problem(name, row.line, title, str(error)))
    if undated:
        export.notes.append(f"Dates left out: {len(undated)}. The first is in {undated[0]}.")
    if unseen:
        export.notes.append(f"Rows of {name} that say not seen, and so mark nothing: {unseen}.")
    return profile


def _layout(table: Table, name: str, kind: Kind | None, notes: list[str]) -> "_Layout":
    headings, last = table.headings, _path(name).rsplit("/", 1)[-1]
    is_list = "position" in headings and bool(headings & {"const", "url"})
    sources = {
        "imdb": "const" in headings,
        "letterboxd": "letterboxduri" in headings or is_list,
        "netflix": "profilename" in headings or "netflix" in last,
        "trakt": {"type", "imdbid"} <= headings
        and bool(headings & {"watchedat", "lastwatchedat", "ratedat", "listedat"}),
        "list": True,
    }
    if statuses.names_a_watchlist(last):
        implied = "want_to_see"
    elif re.search(r"(?:^|/)(?:likes/)?films[^/]*$", _path(name)) and "letterboxduri" in headings:
        implied = "seen liked"
    else:
        implied = LISTED if is_list or "listedat" in headings else "seen"
    scale = next((scale for key, scale in _SCALES.items() if key in headings), 0)
    ratings = [*filter(None, (cells.read_number(r.cells.get("rating", "")) for r in table.rows))]
    if not scale:
        scale = _scale_of(ratings)
        notes += [f"The ratings in {name} were read as out of {scale}."] * bool(ratings)
    dates = (row.cells.get(column, "") for row in table.rows for column in ("logged", "watched"))
    source = next(source for source, holds in sources.items() if holds)
    has_ticks = any("seen" in row.cells for row in table.rows)
    return _Layout(name, source, implied, kind, scale, cells.day_comes_first(dates), has_ticks)


def _scale_of(ratings: list[float]) -> int:
    """One odd value is a slip, and does not set the scale."""
    if sum(rating > 10 for rating in ratings) > len(ratings) / 2:
        return 100
    high = sum(5 < rating <= 10 for rating in ratings)
    return 10 if high > 1 or (high and len(ratings) <= 3) else 5


class _Layout(NamedTuple):
    file: str
    source: str
    implied: str
    kind: Kind | None
    scale: int
    day_first: bool | None
    has_ticks: bool


def _record(row: Row, layout: _Layout, undated: list[Problem]) -> Imported:
    get = row.cells.get
    imdb_id = cells.read_imdb_id(get("imdb"))
    tmdb_id = cells.read_number(get("tmdb", ""))
    ids = [*filter(None, [imdb_id, f"tmdb:{tmdb_id:.0f}" if tmdb_id else None])]
    title = cells.read_title(get("title") or "".join(ids[:1]))
    year, rating = cells.read_year(get("year")), cells.read_rating(get("rating"), layout.scale)
    dates: dict[str, str | None] = {"logged": None, "watched": None}
    for column in dates:
        try:
            dates[column] = cells.read_date(get(column), layout.day_first)
        except BadCell as error:
            undated.append(Problem(layout.file, row.line, title, str(error)))
    stated = None if layout.kind else statuses.stated_kinds(row.cells, layout.has_ticks)
    kinds = layout.kind or ("seen" if rating else layout.implied) if stated is None else stated
    if layout.kind in ("liked", "disliked"):
        kinds = f"seen {kinds}"
    if rating and layout.implied == "want_to_see" and kinds == "seen" and not layout.kind:
        kinds = "seen want_to_see"
    query = title
    if (original := get("original", title)[: len(title) + 100]) != title and len(title) < 150:
        query += f" aka {original}"
    return Imported(
        name=imdb_id or f"{spelling(title) or title} {year or ''}".strip(),
        title=title,
        year=year,
        query=" ".join([query, *ids]),
        kinds=kinds,
        rating=rating,
        source=layout.source,
        film_id=get("film_id"),
        logged=dates["logged"],
        watched=dates["watched"],
    )
