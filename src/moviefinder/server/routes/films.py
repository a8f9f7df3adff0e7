"""Search, one film's details and plot passages."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import AliasChoices, BaseModel, Field

from moviefinder.finder import MAX_LIMIT
from moviefinder.language.text import checked_text
from moviefinder.search.guesses import Guesses
from moviefinder.server import replies
from moviefinder.server.routes.common import Finder, listed

router = APIRouter(tags=["Films"])

Year = Annotated[int | None, Query(ge=1800, le=2200)]


class Search(BaseModel):
    q: str = Field(
        examples=["a man relives the same day"], validation_alias=AliasChoices("q", "text")
    )
    limit: int = Field(10, ge=1, le=MAX_LIMIT)
    threshold: float | None = Field(None, ge=0, le=1)
    year_from: int | None = Field(None, ge=1800, le=2200)
    year_to: int | None = Field(None, ge=1800, le=2200)
    genre: str | None = None
    language: str | None = None
    spoilers: bool = False
    guesses: Guesses | None = None


class Retrieval(BaseModel):
    query: str = Field(examples=["a shark attacks swimmers"])
    top_k: int = Field(3, ge=1, le=10)


@router.get("/search", response_model=list[replies.Candidate])
def search(
    finder: Finder,
    q: Annotated[str, Query(examples=["a man relives the same day"])],
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 10,
    threshold: Annotated[float | None, Query(ge=0, le=1)] = None,
    year_from: Year = None,
    year_to: Year = None,
    genre: str | None = None,
    language: str | None = None,
    spoilers: bool = False,
) -> Response:
    """The likeliest films for a description, with no language model and no outside call."""
    return listed(
        finder.search(
            q,
            limit,
            threshold=threshold,
            year_from=year_from,
            year_to=year_to,
            genre=genre,
            language=language,
            spoilers=spoilers,
        )
    )


@router.post("/search", response_model=list[replies.Candidate])
def search_by_post(body: Search, finder: Finder) -> Response:
    """The same for a text too long for an address, and with your own model's `guesses`."""
    return listed(finder.search(body.q, **body.model_dump(exclude={"q"})))


@router.get("/films/{film_id:path}", response_model=replies.Film)
def read_film(film_id: str, finder: Finder, spoilers: bool = False) -> Response:
    """A film's facts and plot. The ending comes only with `spoilers`."""
    return JSONResponse(finder.film(film_id, spoilers=spoilers))


@router.post("/retrieve", response_model=replies.Passages)
def retrieve(body: Retrieval, finder: Finder) -> Response:
    """The plot passages that best match a query, exactly as `retrieval_tool` gives them."""
    query = checked_text(body.query, finder.settings.search.max_chars)
    found = finder.retrieval_tool.invoke({"query": query, "top_k": body.top_k})
    return JSONResponse(found, 503 if "error" in found else 200)
