"""One user's viewing history: import it, correct it, list it and export it."""

import builtins
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError, InputError
from moviefinder.files.cells import Problem
from moviefinder.files.opening import Source, open_file
from moviefinder.files.spreadsheets import Format, write_sheet
from moviefinder.language.text import join_words
from moviefinder.language.title_keys import title_key, title_words
from moviefinder.settings import Settings
from moviefinder.settings.advanced import TitleTuning
from moviefinder.tastes.history_files import LISTED, read_export
from moviefinder.tastes.marks import apply_rows, merged
from moviefinder.tastes.store import KINDS, LOCAL_USER, Imported, Kind, Taste, Tastes
from moviefinder.titles.matcher import TitleMatch, TitleMatcher
from moviefinder.titles.query import parse_query

Json = dict[str, Any]

_EXPORTED = ("Title", "Year", "Status", "Rating (out of 5)", "Date", "IMDb ID", "Film ID", "Source")


@dataclass(frozen=True, slots=True)
class ImportReport:
    file: str
    rows: int
    matched: int
    """Rows; several may name one film."""
    films: int
    changed: int
    """Names that the history lacked, or knew differently."""
    guessed: tuple[Problem, ...]
    """Matched rows that deserve a look, with the film that was chosen."""
    television: tuple[Problem, ...]
    unmatched: tuple[Problem, ...]
    bad: tuple[Problem, ...]
    notes: tuple[str, ...]

    def to_json(self) -> Json:
        counts = {
            name: getattr(self, name) for name in ("file", "rows", "matched", "films", "changed")
        }
        lists = ("guessed", "television", "unmatched", "bad")
        rows = {name: [problem._asdict() for problem in getattr(self, name)] for name in lists}
        return counts | rows | {"notes": [*self.notes]}


class History:
    def __init__(
        self,
        tastes: Tastes,
        matcher: Callable[[], TitleMatcher],
        settings: Settings,
        user: str = LOCAL_USER,
        has_index: Callable[[], object] = lambda: True,
    ) -> None:
        """The matcher is only asked for when needed, so a history outlives its index."""
        self._tastes = tastes
        self._get_matcher, self._has_index = matcher, has_index
        self._settings = settings
        self._user = user

    @property
    def _matcher(self) -> TitleMatcher:
        return self._get_matcher()

    def import_file(
        self,
        source: Source,
        kind: Kind | None = None,
        *,
        encoding: str | None = None,
        profile: str | None = None,
    ) -> ImportReport:
        """Read a path, or an upload's name and bytes, as one step that `undo` takes back."""
        if kind not in (None, *KINDS):
            raise InputError(f"{kind!r} is not one of {join_words(KINDS, 'or')}.")
        file = open_file(source, self._settings.imports, encoding)
        export = read_export(file, self._settings, kind, profile)
        rows: dict[str, Imported] = {}
        for _, _, row in export.entries:
            rows[row.name] = merged(rows.get(row.name, row), row)
        matches = self._match([*rows.values()])
        saved, changed = self._save(f"the import of {file.name}", rows, matches)
        guessed, unmatched, seen = [], [], set()
        for name, line, row in export.entries:
            now, match = saved[row.name], matches[row.name]
            if not now.film_id:
                reason = "you marked it as no film" if now.corrected else match.reasoning
                unmatched.append(Problem(name, line, _label(row), reason or "no title is like it"))
            elif (
                match.film and not now.corrected and row.name not in seen and _is_guess(match, row)
            ):
                reason = f"taken for {match.film.label}"
                guessed.append(Problem(name, line, _label(row), reason))
            seen.add(row.name)
        return ImportReport(
            file=file.name,
            rows=export.rows,
            matched=len(export.entries) - len(unmatched),
            films=len({saved[name].film_id for name in rows} - {None}),
            changed=changed,
            guessed=tuple(guessed),
            television=tuple(export.television),
            unmatched=tuple(unmatched),
            bad=tuple(export.bad),
            notes=tuple(export.notes),
        )

    def match_pending(self) -> int:
        """Match the rows that an earlier catalogue lacked, and count those now found."""
        known = self._tastes.imported(self._user)
        rows = {row.name: row for row in known if not row.film_id and not row.corrected}
        if not rows:
            return 0
        return self._save("the matching of earlier imports", rows, self._match([*rows.values()]))[1]

    def correct(self, name: str, film: str | None) -> Film | None:
        """Point the imported row called `name` at a title, id or link; None means no film."""
        target = None
        if film is not None:
            found = self._matcher.match(film)
            if not (target := found.film):
                near = join_words([other.label for other in found.alternatives], "or")
                fix = f"Did you mean {near}?" if near else "Give its year, or its IMDb link."
                raise InputError(f"No film in the catalogue is called {film!r}. {fix}")
        with self._tastes.change(self._user, f"the correction of {name}") as change:
            rows = {row.name: row for row in change.imported()}
            films: dict[str, Film | None] = {target.film_id: target} if target else {}
            for row in self._named(name, [*rows.values()]):
                if row.film_id:
                    films[row.film_id] = self._matcher.catalog.get(row.film_id)
                rows[row.name] = row._replace(
                    film_id=target.film_id if target else None, corrected=1
                )
                change.replace_imported(row, rows[row.name])
            apply_rows(change, [*rows.values()], films, self._settings.advanced.marks)
        return target

    def list(self) -> builtins.list[Json]:
        """An entry a film, the latest first, then the unmatched rows, whose `film_id` is None."""
        grouped: dict[str, builtins.list[Taste]] = defaultdict(builtins.list)
        films: dict[str, Film | None] = {}
        catalog = None
        with suppress(CatalogError):
            catalog = self._matcher.catalog if self._has_index() else None
        for taste in self._tastes.list(self._user):
            film = films.get(taste.film_id) or (
                None if catalog is None else catalog.get(taste.film_id)
            )
            films[film_id := film.film_id if film else taste.film_id] = film
            grouped[film_id].append(taste)
        entries = [_entry(film_id, films[film_id], tastes) for film_id, tastes in grouped.items()]
        entries.sort(key=lambda entry: entry["date"] or "9", reverse=True)
        rows = self._tastes.imported(self._user)
        return entries + [_unmatched_entry(row) for row in rows if not row.film_id]

    def export(self, form: Format = "csv") -> bytes:
        """The history as a spreadsheet that `import_file` reads back."""
        rows = [
            [
                *(entry["title"], entry["year"], ", ".join(entry["kinds"]).replace("_", " ")),
                *(entry[name] for name in ("rating", "date", "imdb_id", "film_id", "source")),
            ]
            for entry in self.list()
        ]
        return write_sheet([_EXPORTED, *rows], form)

    def undo(self) -> str | None:
        return self._tastes.undo(self._user)

    def erase(self) -> None:
        self._tastes.erase(self._user)

    def _match(self, rows: Sequence[Imported]) -> dict[str, TitleMatch]:
        catalog = self._matcher.catalog
        queries = [
            (row.film_id if row.film_id and catalog.get(row.film_id) else row.query, row.year)
            for row in rows
        ]
        matches, tuning = self._matcher.match_many(queries), self._settings.advanced.titles
        return {
            row.name: _sure(_in_time(match, row), row, tuning)
            for row, match in zip(rows, matches, strict=True)
        }

    def _save(
        self, summary: str, rows: Mapping[str, Imported], matches: Mapping[str, TitleMatch]
    ) -> tuple[dict[str, Imported], int]:
        changed = 0
        with self._tastes.change(self._user, summary) as change:
            known = {row.name: row for row in change.imported()}
            films: dict[str, Film | None] = {}
            for name, row in rows.items():
                old, film = known.get(name), matches[name].film
                new = merged(old, row) if old else row._replace(film_id=None)
                if film and not new.corrected and new.film_id not in film.former_ids:
                    new = new._replace(film_id=film.film_id)
                if new != old:
                    changed += 1
                    known[name] = new
                    change.replace_imported(old, new)
                    for film_id in filter(None, (old and old.film_id, new.film_id)):
                        is_found = film and film.film_id == film_id
                        films[film_id] = film if is_found else self._matcher.catalog.get(film_id)
            apply_rows(change, [*known.values()], films, self._settings.advanced.marks)
        return known, changed

    def _named(self, name: str, rows: Sequence[Imported]) -> Sequence[Imported]:
        """The rows that were written with this name, or else were matched to a film of it."""
        query = parse_query(name)
        found = [
            row
            for row in rows
            if name in (row.film_id, _label(row))
            or (query.imdb_id and row.name == query.imdb_id)
            or any(
                title_key(row.title) == title_key(reading.titles[0])
                and reading.year in (None, row.year)
                for reading in query.readings
            )
        ]
        found = [row for row in found if _label(row) == name] or found
        if not found and (match := self._matcher.exact(name)) and match.film:
            found = [r for r in rows if r.film_id in (match.film.film_id, *match.film.former_ids)]
        if not found:
            raise InputError(f"No imported row is called {name!r}. See `moviefinder history list`.")
        if len({row.film_id or _label(row) for row in found}) > 1:
            labels = join_words(sorted(map(_label, found))[:10])
            raise InputError(f"{name!r} fits several rows: {labels}. Give the year too.")
        return found


def _label(row: Imported) -> str:
    return f"{row.title} ({row.year})" if row.year else row.title


def _in_time(match: TitleMatch, row: Imported) -> TitleMatch:
    """A title alone does not mean a film that came out after it was seen."""
    day, query = row.watched or row.logged, parse_query(row.query, row.year)
    is_pinned = query.imdb_id or query.tmdb_id or any(each.year for each in query.readings)
    if not (match.film and day and "seen" in row.kinds) or is_pinned or row.film_id:
        return match
    films = (match.film, *match.alternatives)
    if made := [film for film in films if (film.year or 0) <= int(day[:4])]:
        return replace(match, film=made[0], alternatives=tuple(made[1:]))
    return _offered(match, f"{match.film.label} came out after {day}")


def _sure(match: TitleMatch, row: Imported, tuning: TitleTuning) -> TitleMatch:
    """A wrong mark is worse than none. People mistype titles, but a service does not."""
    least = tuning.sure_typed if row.source == "list" else tuning.sure_exported
    if not match.film or match.confidence >= least:
        return match
    typed = (title for each in parse_query(row.query).readings for title in each.titles)
    is_slip = len(title_words(match.film.title)) in (len(title_words(title)) for title in typed)
    if row.source == "list" and is_slip and not match.alternatives:
        return match
    return _offered(match, f"it may be {match.film.label}, but that is too doubtful to mark")


def _offered(match: TitleMatch, reason: str) -> TitleMatch:
    return TitleMatch(match.query, None, "none", 0.0, match.alternatives, reason)


def _is_guess(match: TitleMatch, row: Imported) -> bool:
    has_year = row.year or any(reading.year for reading in parse_query(row.query).readings)
    return match.match_type != "exact" or bool(match.alternatives and not has_year)


def _entry(film_id: str, film: Film | None, tastes: Sequence[Taste]) -> Json:
    """`tastes` has the latest first."""
    named = film or tastes[0]
    return {
        "film_id": film_id,
        "title": named.title,
        "year": named.year,
        "in_catalog": film is not None,
        "imdb_id": film.imdb_id if film else None,
        "kinds": [kind for kind in KINDS if any(taste.kind == kind for taste in tastes)],
        "rating": next((taste.rating for taste in tastes if taste.rating), None),
        "date": max((taste.date for taste in tastes if taste.date), default=None),
        "source": tastes[0].source,
    }


def _unmatched_entry(row: Imported) -> Json:
    kinds = row.kinds.replace(LISTED, "" if "seen" in row.kinds else "want_to_see").split()
    return {
        "film_id": None,
        "title": row.title,
        "year": row.year,
        "in_catalog": False,
        "imdb_id": parse_query(row.query).imdb_id,
        "kinds": [kind for kind in KINDS if kind in kinds],
        "rating": row.rating,
        "date": row.watched or row.logged,
        "source": f"import:{row.source}",
    }
