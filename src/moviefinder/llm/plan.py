"""What the language-model stages add to a search. It is plain JSON, and kept in the state."""

from typing_extensions import TypedDict

from moviefinder.llm.opinion import Opinion


class SearchCall(TypedDict):
    query: str
    decade: str
    genres: list[str]
    country: str
    neighbours: int


class Plan(TypedDict, total=False):
    is_title: bool
    """The one clue is a title, on which no call is spent."""
    translations: dict[str, str]
    call: SearchCall | None
    recalled: Opinion
    reranked: Opinion | None
