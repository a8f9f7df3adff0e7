"""Laying fetched films over the catalogue's. Doing so a second time changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from moviefinder.catalog.film import Film, page_id_of
from moviefinder.catalog.genres import genres_of
from moviefinder.indexing.twins import OWN
from moviefinder.language.title_keys import title_key
from moviefinder.metadata.facts import MAX_CAST

_SHORT_PLOT = 50  # In words.
_MAINSTREAM = 300  # In ratings. Wikidata tags some well-known films about pornography as such.
_GAPS = ("runtime", "imdb_id", "tmdb_id", "thumbnail", "series")


def needs_mending(film: Film) -> bool:
    """Whether the film's plot is missing, may be cut short, or is a stand-in."""
    return film.plot_source != "user" and (film.plot_source != "wikipedia" or _is_short(film.plot))


def merge_fetched(catalog: Iterable[Film], fetched: Sequence[Film]) -> list[Film]:
    """Each fetched film joined with the catalogue's records of it, whose ids it inherits."""
    fetched = _not_absorbed(fetched)
    twins = _Twins(fetched)
    for film in catalog:
        if not film.film_id.startswith(OWN):
            twins.place(film)
    twins.place_namesakes()
    return _not_absorbed([_over(reduce(_absorb, twins.of(new) or [new]), new) for new in fetched])


def _not_absorbed(films: Sequence[Film]) -> list[Film]:
    """An id that leads to one film must not come back as another."""
    taken = {name for film in films for name in film.former_ids}
    return [film for film in films if film.film_id not in taken]


class _Twins:
    """Gives each of the catalogue's films to at most one fetched film."""

    def __init__(self, fetched: Sequence[Film]) -> None:
        self._found: dict[str, list[Film]] = defaultdict(list)
        self._by_id = {name: new for new in fetched for name in new.former_ids}
        self._by_id |= {new.film_id: new for new in fetched}
        self._by_article = {new.article: new for new in fetched if new.article}
        self._by_imdb_id = {new.imdb_id: new for new in fetched if new.imdb_id}
        self._by_title: dict[str, list[Film]] = defaultdict(list)
        for new in fetched:
            self._by_title[title_key(new.title)].append(new)
        self._namesakes: list[Film] = []

    def place(self, film: Film) -> None:
        if new := next(self._sure_matches(film), None):
            self._found[new.film_id].append(film)
        elif not page_id_of(film.film_id) and title_key(film.title) in self._by_title:
            self._namesakes.append(film)

    def place_namesakes(self) -> None:
        """Title and year join two films only where neither has another such match."""
        for slack in (0, 1):
            suitors = defaultdict(list)
            for film in self._namesakes:
                near = [
                    new
                    for new in self._by_title[title_key(film.title)]
                    if film.year and new.year and _agree(film, new, slack)
                ]
                if len(near) == 1 and not self.of(near[0]):
                    suitors[near[0].film_id].append(film)
            for film_id, films in suitors.items():
                if len(films) == 1:
                    self._found[film_id] = films
                    self._namesakes.remove(films[0])

    def of(self, new: Film) -> list[Film]:
        """The page's own record comes first."""
        found = self._found.get(new.film_id, [])
        return sorted(found, key=lambda film: film.film_id != new.film_id)

    def _sure_matches(self, film: Film) -> Iterator[Film]:
        yield from (self._by_id[n] for n in (film.film_id, *film.former_ids) if n in self._by_id)
        # A title can pass to a remake, and an IMDb id can stand on a sequel's page by mistake.
        if (new := self._by_article.get(film.article or "")) and _agree(film, new, 1):
            yield new
        if (new := self._by_imdb_id.get(film.imdb_id or "")) and _agree(film, new, 4):
            is_other_page = page_id_of(film.film_id) and title_key(film.title) != title_key(
                new.title
            )
            if not is_other_page:
                yield new


def _agree(film: Film, new: Film, slack: int) -> bool:
    if film.imdb_id and new.imdb_id and film.imdb_id != new.imdb_id:
        return False
    return not (film.year and new.year) or abs(film.year - new.year) <= slack


def _absorb(film: Film, other: Film) -> Film:
    """The catalogue holds a film twice where its article was renamed between two sources."""
    rated = other if other.movielens_id and not film.movielens_id else film
    told = film if film.plot else other
    is_stand_in = told.plot_source == "model-written"
    return replace(
        film,
        plot=told.plot,
        plot_source=told.plot_source,
        synopsis="" if is_stand_in else _synopsis(film) or _synopsis(other),
        movielens_id=rated.movielens_id,
        rating=rated.rating,
        rating_count=rated.rating_count,
        other_titles=_union(film.other_titles, [other.title], other.other_titles),
        former_ids=_union(film.former_ids, [other.film_id], other.former_ids),
        **{name: getattr(film, name) or getattr(other, name) for name in _GAPS},
    )


def _over(known: Film, new: Film) -> Film:
    checked = bool(_synopsis(known))  # The starter's credits were checked against the sources.
    first, second = (known, new) if checked else (new, known)
    # Wikidata's ids can be stale, so they never displace those that came with MovieLens.
    surer, other = (known, new) if known.movielens_id else (first, second)
    is_mainstream = checked or bool(known.movielens_id and known.rating_count >= _MAINSTREAM)
    names = (*known.other_titles, *new.other_titles, known.title, new.title)
    other_titles: dict[str, str] = {}
    for name in names:
        other_titles.setdefault(title_key(name), name)
    del other_titles[title_key(first.title)]
    former_ids = _union(known.former_ids, [known.film_id], new.former_ids)
    return replace(
        _with_plot(known, new.plot),
        film_id=new.film_id,
        article=new.article,
        title=first.title,
        year=surer.year or other.year,
        lead=new.lead or known.lead,
        directors=first.directors or second.directors,
        cast=_union(first.cast, second.cast)[:MAX_CAST],
        countries=first.countries or second.countries,
        languages=first.languages or second.languages,
        genres=genres_of(known.genres + new.genres),
        tags=_union(known.tags, new.tags),
        other_titles=tuple(other_titles.values()),
        rating_count=known.rating_count if known.movielens_id else new.rating_count,
        adult=known.adult or (new.adult and not is_mainstream),
        former_ids=tuple(name for name in former_ids if name != new.film_id),
        **{name: getattr(surer, name) or getattr(other, name) for name in _GAPS},
    )


def _with_plot(known: Film, plot: str) -> Film:
    is_stand_in = known.plot_source == "model-written"
    if not plot or (len(plot) < len(known.plot) and (is_stand_in or _is_short(plot))):
        return known
    return replace(known, plot=plot, plot_source="wikipedia", synopsis=_synopsis(known))


def _synopsis(film: Film) -> str:
    return film.plot if film.plot_source == "model-written" else film.synopsis


def _is_short(plot: str) -> bool:
    return len(plot.split(maxsplit=_SHORT_PLOT)) < _SHORT_PLOT


def _union(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))
