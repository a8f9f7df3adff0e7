"""The record that describes one film."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

PlotSource = Literal["wikipedia", "model-written", "user", "none"]

_ENWIKI = "enwiki:"


def enwiki_id(page_id: int) -> str:
    """The film id of an English Wikipedia page."""
    return f"{_ENWIKI}{page_id}"


def page_id_of(film_id: str) -> int | None:
    """The English Wikipedia page id inside a film id, if it holds one."""
    digits = film_id.removeprefix(_ENWIKI)
    return int(digits) if digits != film_id and digits.isdecimal() else None


@dataclass(frozen=True, slots=True)
class Film:
    """One film. Unknown facts are None or empty."""

    film_id: str
    title: str
    year: int | None = None
    plot: str = ""
    lead: str = ""
    """The opening paragraph of the film's Wikipedia article."""
    plot_source: PlotSource = "none"
    synopsis: str = ""
    """A model-written synopsis kept beside a Wikipedia plot, as further search text."""
    directors: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    """Members of `genres.GENRES`."""
    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    other_titles: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """The sources' fine-grained genres, such as "slasher" or "black-and-white"."""
    series: str | None = None
    runtime: int | None = None
    """In minutes."""
    imdb_id: str | None = None
    tmdb_id: int | None = None
    movielens_id: int | None = None
    rating: float | None = None
    """The MovieLens mean, from 0 to 5."""
    rating_count: int = 0
    thumbnail: str | None = None
    article: str | None = None
    """The title of the film's Wikipedia article."""
    adult: bool = False
    """Whether the film is pornographic."""
    former_ids: tuple[str, ...] = ()
    """Ids once given out for this film, which still find it."""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def url(self) -> str | None:
        """The best public page about the film, if one is known."""
        if page_id := page_id_of(self.film_id):
            return f"https://en.wikipedia.org/?curid={page_id}"
        if self.article:
            return f"https://en.wikipedia.org/wiki/{quote(self.article.replace(' ', '_'))}"
        if self.imdb_id:
            return f"https://www.imdb.com/title/{quote(self.imdb_id)}/"
        if self.tmdb_id:
            return f"https://www.themoviedb.org/movie/{self.tmdb_id}"
        return None
