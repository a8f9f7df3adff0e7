"""One user's recommendations and tastes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError, NotFoundError
from moviefinder.language.text import printable
from moviefinder.metadata.service import Metadata
from moviefinder.recommend.blend import Aim
from moviefinder.recommend.recommender import Recommender
from moviefinder.recommend.request import Request
from moviefinder.recommend.senses import unmet
from moviefinder.recommend.wishes import Sense, describe
from moviefinder.replies.watching import (
    INVITATION,
    POPULAR_NOT_TRENDING,
    cannot_honour,
    unknown_film,
)
from moviefinder.search.candidates import Candidates
from moviefinder.settings import Settings
from moviefinder.tastes.history import History
from moviefinder.tastes.store import Kind, Tastes
from moviefinder.titles.matcher import TitleMatcher, film_json

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

_MAX_WISH_CHARS = 1000
_NOT_UNDERSTOOD = (
    "None of the wishes was understood. Name a mood, genre, era, language, length, rating, "
    'person or service, or say "family-friendly" or what the film should be "about".'
)


class Parts(Protocol):
    """Each is looked up anew, as some follow the index when it is rebuilt."""

    @property
    def settings(self) -> Settings: ...
    @property
    def tastes(self) -> Tastes: ...
    @property
    def matcher(self) -> TitleMatcher: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def recommender(self) -> Recommender: ...
    def find_film(self, film_id: str) -> Film | None: ...
    def senses_in(self, text: str) -> Sequence[Sense]: ...
    def starter_notices(self) -> list[str]: ...


class Recommendations:
    """`wishes` is free text, such as "a 90s comedy under 100 minutes".

    A film's reasons are its `evidence`. No list holds a film that the user has marked.
    """

    def __init__(self, services: Parts, user: str) -> None:
        self._services, self._user = services, user

    def for_me(self, limit: int | None = None, wishes: str = "") -> Candidates:
        """Films that suit the user's tastes; popular ones while there are none."""
        return self._list("for_me", [], limit, wishes)

    def similar(
        self, title_or_film_id: str, limit: int | None = None, wishes: str = ""
    ) -> Candidates:
        """Films like this one."""
        return self._list("similar", [self._film(title_or_film_id)], limit, wishes)

    def trending(self, limit: int | None = None, wishes: str = "") -> Candidates:
        """TMDB's trending films, or without TMDB popular ones."""
        return self._list("trending", [], limit, wishes)

    def update_preference(
        self, title_or_film_id: str, preference: Kind, remove: bool = False
    ) -> dict[str, Any]:
        """Mark a film as seen, liked, disliked or want_to_see, or take that mark away."""
        film, tastes = self._film(title_or_film_id), self._services.tastes
        changed = (tastes.unset if remove else tastes.set)(film, preference, user=self._user)
        return {
            "film": film_json(film),
            "preference": preference,
            "removed": remove,
            "changed": changed,
        }

    def preferences(self) -> list[dict[str, Any]]:
        """An entry for each marked film, with its `kinds`."""
        services = self._services
        history = History(services.tastes, lambda: services.matcher, services.settings, self._user)
        return [entry for entry in history.list() if entry["film_id"]]

    def undo(self) -> str | None:
        """Take back the last change of taste, and say what it was."""
        return self._services.tastes.undo(self._user)

    def erase(self) -> None:
        """Forget the user's tastes and imports for good."""
        self._services.tastes.erase(self._user)

    def tools(self) -> "list[BaseTool]":
        """get_recommendations, get_similar_titles, get_trending and update_preference."""
        from moviefinder.recommend.tools import recommendation_tools

        return recommendation_tools(self)

    def _film(self, name: str) -> Film:
        if not (name := printable(name).strip()):
            raise InputError("Name a film by its title or its id.")
        if film := self._services.find_film(name):
            return film
        match = self._services.matcher.match(name)
        if film := match.film or self._services.metadata.find_film(name):
            return film
        raise NotFoundError(unknown_film(name, match.alternatives))

    def _list(self, aim: Aim, like: Sequence[Film], limit: int | None, text: str) -> Candidates:
        if len(text) > _MAX_WISH_CHARS:
            raise InputError(f"Wishes can have at most {_MAX_WISH_CHARS:,} characters.")
        services, recommender = self._services, self._services.recommender
        senses = services.senses_in(text := printable(text))
        request = Request(
            aim=aim,
            like=[film.film_id for film in like],
            wishes=recommender.read_wishes(text, None, like, senses),
            passed=[],
            limit=services.settings.recommend.limit if limit is None else limit,
        )
        answer = recommender.recommend(request, self._user)
        found = Candidates(answer["candidates"])
        films = [services.find_film(c["film_id"]) or Film(c["film_id"], c["title"]) for c in found]
        facts, problems = services.metadata.facts(films)
        for candidate, known in zip(found, facts, strict=True):
            candidate["facts"] = known
        is_new, is_popular = aim == "for_me" != answer["basis"], answer["basis"] == "popular"
        notices = [
            *[_NOT_UNDERSTOOD] * bool(text.strip() and not describe(request["wishes"])),
            *map(cannot_honour, unmet(senses)),
            *answer["notices"],
            *[INVITATION] * is_new,
            *[POPULAR_NOT_TRENDING] * (aim == "trending" and is_popular and not answer["degraded"]),
            *problems,
            *services.starter_notices(),
        ]
        found.notices = list(dict.fromkeys(notices))
        return found
