"""Read a file of the user's own films."""

import hashlib
import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from moviefinder.catalog.film import Film, enwiki_id
from moviefinder.catalog.genres import genres_of, is_pornographic
from moviefinder.catalog.origins import LANGUAGE_ITEMS, ORIGINS, standard_name
from moviefinder.errors import InputError
from moviefinder.files import cells
from moviefinder.files.cells import BadCell, Problem
from moviefinder.files.opening import File
from moviefinder.files.tables import Row, read_table, unused_columns
from moviefinder.indexing.twins import OWN, is_same_plot
from moviefinder.language.title_keys import spelling
from moviefinder.settings import Settings
from moviefinder.titles.query import parse_query

MAX_PLOT_CHARS = 100_000

_COLUMNS = {
    "title": cells.TITLE_HEADINGS,
    "plot": "plot plotsummary plotsynopsis synopsis storyline summary overview description story "
    "extract handlung",
    "year": cells.YEAR_HEADINGS,
    "original": "originaltitle othertitles aka",
    "directors": "directors director directedby directorname",
    "cast": "cast actors actor stars starring",
    "genres": "genres genre listedin",
    "type": cells.TYPE_HEADINGS,
    **{f"star {n}": f"star{n} actor{n} actor{n}name" for n in range(1, 5)},
    "countries": "countries country productioncountries",
    "languages": "languages language spokenlanguages",
    "origin": "originethnicity origin",
    "runtime": "runtime runtimemins runtimeminutes minutes duration length",
    "imdb": cells.IMDB_HEADINGS,
    "tmdb": "tmdbid",
    "link": "wikipage wikipedia wikipediaurl url link",
}
_MAX_NAMES = 12
_INDIAN = "Assamese Bengali Hindi Kannada Malayalam Marathi Punjabi Tamil Telugu".split()
_ORIGINS = (
    {name.lower(): (o.country, o.language) for o in ORIGINS for name in (o.adjective, o.country)}
    | {language.lower(): ("India", language) for language in _INDIAN}
    | {"bollywood": ("India", "Hindi"), "south korean": ("South Korea", "Korean")}
    | dict.fromkeys(("usa", "us"), ("United States", "English"))
    | dict.fromkeys(("uk", "gb"), ("United Kingdom", "English"))
)
_LANGUAGES = {language.lower(): language for language in LANGUAGE_ITEMS.values()}


class FilmFile(NamedTuple):
    films: list[Film]
    bad: list[Problem]
    notes: list[str]


def read_films(file: File, settings: Settings) -> FilmFile:
    if file.is_zip and not file.is_workbook:
        raise InputError(
            f"{file.name} is a ZIP or another kind of workbook. Give a CSV or xlsx file."
        )
    table = read_table(file, _COLUMNS, settings.imports)
    for column in ("title", "plot"):
        if table.headings.isdisjoint(_COLUMNS[column].split()):
            raise InputError(
                f"{file.name} has no {column} column. It needs a header with Title and Plot."
            )
    films: dict[str, Film] = {}
    namesakes: dict[str, list[tuple[int, Film]]] = defaultdict(list)
    bad = []
    for row in table.rows:
        try:
            film = _film(row)
            earlier = namesakes[film.film_id]
            for line, other in earlier[:20]:
                if is_same_plot(film.plot, other.plot, settings.advanced.twins):
                    raise BadCell(f"it repeats line {line}")
        except BadCell as error:
            bad.append(Problem(file.name, row.line, row.cells.get("title", ""), str(error)))
            continue
        earlier.append((row.line, film))
        # Two films can share a title and a year.
        film_id = f"{film.film_id}-{len(earlier)}" if len(earlier) > 1 else film.film_id
        films[film_id] = replace(film, film_id=film_id)
    if not films:
        cause = f"The first fault is in {bad[0]}." if bad else "It has only a header."
        raise InputError(f"{file.name} has no film with a title and a plot. {cause}")
    notes = unused_columns(table, file.name) + file.doubts(f.title for f in films.values())
    return FilmFile(list(films.values()), bad, notes)


def _film(row: Row) -> Film:
    if row.problem:
        raise BadCell(row.problem)
    get = row.cells.get
    if cells.is_no_film(get("type")):
        raise BadCell(f"it is no film ({row.cells['type'][:40]})")
    title, year = cells.read_title(get("title")), cells.read_year(get("year"))
    if (dated := re.fullmatch(r"(.+) \(((?:18|19|20)\d\d)\)", title)) and year in (
        None,
        int(dated[2]),
    ):
        title, year = dated[1], int(dated[2])
    plot = re.sub(r"\[(?:\d{1,3}|citation needed)\]", "", cells.filled(get("plot"))).strip()
    if not plot:
        raise BadCell("it has no plot")
    if len(plot) > MAX_PLOT_CHARS:
        raise BadCell(f"the plot is over {MAX_PLOT_CHARS:,} characters")
    link = parse_query(get("link", "")) if "/" in get("link", "") else parse_query("")
    tags = tuple(tag.lower() for tag in _names(get("genres")))
    origin = _ORIGINS.get(get("origin", "").lower().replace("_", " "), ("", ""))
    countries = [_ORIGINS.get(name.lower(), (name,))[0] for name in _names(get("countries"))]
    languages = [_LANGUAGES.get(name.lower(), name) for name in _names(get("languages"))]
    identity = f"{spelling(title) or title} {year}".encode()
    return Film(
        film_id=OWN + hashlib.sha256(identity).hexdigest()[:12],
        title=title,
        year=year,
        plot=plot,
        plot_source="user",
        directors=_names(get("directors")),
        cast=_names(get("cast") or ";".join(get(f"star {n}", "") for n in range(1, 5))),
        genres=genres_of(tags),
        tags=tags,
        countries=tuple(map(standard_name, filter(None, countries or origin[:1]))),
        languages=tuple(map(standard_name, filter(None, languages or origin[1:]))),
        other_titles=tuple(
            name[:200]
            for name in cells.filled(get("original")).split("; ")[:_MAX_NAMES]
            if name and name != title
        ),
        runtime=_minutes(get("runtime", "")),
        imdb_id=cells.read_imdb_id(get("imdb")) or link.imdb_id,
        tmdb_id=int(cells.read_number(get("tmdb", "")) or 0) or link.tmdb_id,
        article=link.article,
        adult=is_pornographic(tags),
        former_ids=(enwiki_id(link.page_id),) if link.page_id else (),
    )


def _names(cell: str | None) -> tuple[str, ...]:
    text = cells.filled(cell)[:5000]
    # Python and pandas write a list of records into a cell as it prints.
    named = re.findall(r"""["']name["']: (?:"([^"]+)"|'([^']+)')""", text)
    parts = ["".join(pair) for pair in named] or re.split(r"[;|/\n]|,(?! ?[JS]r\b)| and | & ", text)
    names = (cells.filled(part.strip(" []'\""))[:100] for part in parts)
    return tuple(dict.fromkeys(filter(None, names)))[:_MAX_NAMES]


def _minutes(cell: str) -> int | None:
    if found := re.match(r"(\d)\s*(?:h[a-z]*|:)\s*(\d{1,2})?", cell.lower()):
        return int(found[1]) * 60 + int(found[2] or 0)
    minutes = cells.read_number(re.sub(r"(?i)\s*m[a-z]*\.?$", "", cell))
    return round(minutes) if minutes and 1 <= minutes < 1000 else None
