"""The parts of TMDB's replies that are used, and the facts they hold."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from moviefinder.catalog.origins import standard_name
from moviefinder.language.text import printable
from moviefinder.metadata.facts import JUSTWATCH_CREDIT, MAX_CAST, TMDB_NOTICE, Facts, Watch
from moviefinder.settings.sections import TmdbSettings

Text = Annotated[str, AfterValidator(lambda text: printable(text).strip())]

# By id, since the names follow tmdb.language.
_GENRES = {
    28: "action",
    12: "adventure",
    16: "animation",
    35: "comedy",
    80: "crime",
    99: "documentary",
    18: "drama",
    10751: "family",
    14: "fantasy",
    36: "history",
    27: "horror",
    9648: "mystery",
    10749: "romance",
    878: "science fiction",
    53: "thriller",
    10752: "war",
    37: "western",
}
_IN_CINEMAS = 3


class _Reply(BaseModel):
    """TMDB's specification marks nothing as nullable, yet nearly anything can be null."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, values: Any) -> Any:
        if isinstance(values, dict):
            return {name: value for name, value in values.items() if value not in (None, [])}
        return values


class Row(_Reply):
    id: int
    title: Text = ""
    original_title: Text = ""
    release_date: Text = ""
    vote_count: int = 0
    adult: bool = False
    softcore: bool = False

    @property
    def year(self) -> int | None:
        return int(self.release_date[:4]) if self.release_date[:4].isdecimal() else None


class Page(_Reply):
    results: list[Row] = []
    total_pages: int = 1


class Found(_Reply):
    movie_results: list[Row] = []


class _Named(_Reply):
    id: int = 0
    name: Text = ""
    job: str = ""
    character: Text = ""
    order: int = 0


class _Language(_Reply):
    iso_639_1: str = ""
    english_name: Text = ""


class _Credits(_Reply):
    cast: list[_Named] = []
    crew: list[_Named] = []


class _Video(_Reply):
    key: str = ""
    site: str = ""
    type: str = ""
    official: bool = False


class _Videos(_Reply):
    results: list[_Video] = []


class _Release(_Reply):
    certification: Text = ""
    type: int = 0


class _CountryReleases(_Reply):
    iso_3166_1: str = ""
    release_dates: list[_Release] = []


class _Releases(_Reply):
    results: list[_CountryReleases] = []


class _Provider(_Reply):
    provider_name: Text = ""
    display_priority: int = 0


class _Offers(_Reply):
    link: Text = ""
    flatrate: list[_Provider] = []
    free: list[_Provider] = []
    ads: list[_Provider] = []
    rent: list[_Provider] = []
    buy: list[_Provider] = []


class _Providers(_Reply):
    results: dict[str, Any] = {}  # Only one of a hundred countries is ever read.


class Details(Row):
    overview: Text = ""
    tagline: Text = ""
    imdb_id: Text = ""
    original_language: str = ""
    poster_path: str = ""
    runtime: int = 0
    budget: int = 0
    revenue: int = 0
    vote_average: float = 0
    genres: list[_Named] = []
    production_countries: list[_Named] = []
    spoken_languages: list[_Language] = []
    credits: _Credits = Field(default_factory=_Credits)
    videos: _Videos = Field(default_factory=_Videos)
    release_dates: _Releases = Field(default_factory=_Releases)
    providers: _Providers = Field(default_factory=_Providers, alias="watch/providers")


def facts_of(film: Details, settings: TmdbSettings) -> Facts:
    watch = _watch(film, settings.region)
    rating = round(film.vote_average, 1) if 0.1 <= film.vote_average <= 10 else None
    has_poster = re.fullmatch(r"/[\w-]+\.\w+", film.poster_path)
    spoken = sorted(film.spoken_languages, key=lambda one: one.iso_639_1 != film.original_language)
    cast = sorted(film.credits.cast, key=lambda actor: actor.order)
    return Facts(
        directors=_distinct([one.name for one in film.credits.crew if one.job == "Director"]),
        cast=_distinct([actor.name for actor in cast])[:MAX_CAST],
        roles={one.name: one.character for one in cast[:MAX_CAST] if one.name and one.character},
        genres=_distinct([_GENRES.get(genre.id, "") for genre in film.genres]),
        countries=_distinct([standard_name(one.name) for one in film.production_countries]),
        languages=_distinct([standard_name(s.english_name) for s in spoken if s.iso_639_1 != "xx"]),
        runtime=film.runtime or None,
        rating=rating,
        rating_source="TMDB" if rating else None,
        poster=settings.image_url + film.poster_path if has_poster else None,
        trailer=_trailer(film.videos.results),
        age_rating=_age_rating(film, settings.region),
        watch=watch,
        release_date=film.release_date or None,
        tagline=film.tagline or None,
        budget=film.budget or None,
        revenue=film.revenue or None,
        credits=[TMDB_NOTICE, JUSTWATCH_CREDIT] if watch else [TMDB_NOTICE],
    )


def _trailer(videos: list[_Video]) -> str | None:
    sites = {"YouTube": "https://www.youtube.com/watch?v=", "Vimeo": "https://vimeo.com/"}
    for video in sorted(videos, key=lambda video: (video.type != "Trailer", not video.official)):
        playable = video.site in sites and re.fullmatch(r"[\w-]+", video.key)
        if playable and video.type in ("Trailer", "Teaser"):
            return sites[video.site] + video.key
    return None


def _age_rating(film: Details, region: str) -> str | None:
    rated = [
        release
        for country in film.release_dates.results
        for release in country.release_dates
        if country.iso_3166_1 == region and release.certification
    ]
    rated.sort(key=lambda release: release.type != _IN_CINEMAS)
    return rated[0].certification if rated else None


def _watch(film: Details, region: str) -> Watch | None:
    offers = _Offers.model_validate(film.providers.results.get(region) or {})
    stream = _distinct([*_names(offers.flatrate), *_names(offers.free), *_names(offers.ads)])
    rent, buy = _names(offers.rent), _names(offers.buy)
    link = offers.link if offers.link.startswith("https://") else None
    watch = Watch(region=region, link=link, stream=stream, rent=rent, buy=buy)
    return watch if stream or rent or buy else None


def _names(providers: list[_Provider]) -> list[str]:
    ordered = sorted(providers, key=lambda provider: provider.display_priority)
    return _distinct([provider.provider_name for provider in ordered])


def _distinct(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name]
