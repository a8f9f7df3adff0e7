"""Turn imported rows into tastes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce

from moviefinder.catalog.film import Film
from moviefinder.settings.advanced import MarkTuning
from moviefinder.tastes.history_files import LISTED
from moviefinder.tastes.store import KINDS, OPPOSITE, Change, Imported, Kind, Taste

_IMPORT = "import:"


def merged(old: Imported, new: Imported) -> Imported:
    """What two rows say of one film. The later rating stands, and no fact is lost."""
    dates = (old.logged or old.watched, new.logged or new.watched)
    stale = bool(old.rating and dates[0] and dates[1] and dates[1] < dates[0])
    rated = old if stale or not new.rating else new
    said = new.kinds.split()
    kept = [
        k for k in old.kinds.split() if not any(OPPOSITE.get(n) == k for n in KINDS if n in said)
    ]
    logged = rated.logged if rated.rating else max(old.logged or "", new.logged or "")
    return old._replace(
        kinds=" ".join(sorted({*kept, *said})),
        rating=rated.rating,
        logged=logged or None,
        watched=max(old.watched or "", new.watched or "") or None,
    )


def apply_rows(
    change: Change, rows: Sequence[Imported], films: Mapping[str, Film | None], tuning: MarkTuning
) -> None:
    """Bring the tastes for `films`, by id, into line with `rows`, which are all the user has.

    What the user said in person is never replaced by what a file says.
    """
    current = {
        name: film for film in films.values() if film for name in (film.film_id, *film.former_ids)
    }

    def resolve(film_id: str) -> str:
        return current[film_id].film_id if film_id in current else film_id

    rows_of, tastes_of = defaultdict(list), defaultdict(list)
    for row in sorted(rows):
        if row.film_id:
            rows_of[resolve(row.film_id)].append(row)
    for taste in change.tastes():
        tastes_of[resolve(taste.film_id)].append(taste)
    for film_id in dict.fromkeys(map(resolve, films)):
        old = tastes_of[film_id]
        new = [taste for taste in old if not taste.source.startswith(_IMPORT)]
        if rows_of[film_id]:
            row, film = reduce(merged, rows_of[film_id]), current.get(film_id)
            name = (film.title, film.year) if film else (row.title, row.year)
            facts = (*name, row.rating, row.watched or row.logged, _IMPORT + row.source)
            own = {taste.kind for taste in new}
            kinds = _kinds(row, "seen" in own, tuning) - own - {OPPOSITE.get(kind) for kind in own}
            new += [Taste(film_id, kind, *facts) for kind in KINDS if kind in kinds]
        change.replace_tastes(old, new)


def _kinds(row: Imported, is_seen: bool, tuning: MarkTuning) -> set[str]:
    kinds = set(row.kinds.split())
    if LISTED in kinds and not is_seen and "seen" not in kinds:
        kinds.add("want_to_see")
    if row.rating and kinds.isdisjoint(OPPOSITE):
        kinds.update(verdicts(row.rating, tuning))
    return kinds


def verdicts(stars: float, tuning: MarkTuning) -> list[Kind]:
    """What a rating says besides "seen", if anything."""
    if stars >= tuning.liked_from:
        return ["liked"]
    return ["disliked"] if stars <= tuning.disliked_to else []
