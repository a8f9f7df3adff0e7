"""The retrieval tool, for the Q&A agent and for users' own."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, Field

from moviefinder.errors import InputError, StorageError
from moviefinder.infra.metrics import DEGRADED
from moviefinder.language.text import printable
from moviefinder.search.retrieval import Found, Retriever
from moviefinder.settings import Settings


class Retrieval(BaseModel):
    query: str = Field(description="The scene, character or event to look for, in English.")
    top_k: int = Field(default=3, ge=1, le=10, description="How many passages to return.")


def retrieval_tool(get_retriever: Callable[[], Retriever], settings: Settings) -> BaseTool:
    """A tool that searches the plots of the whole catalogue."""

    def retrieve(query: str, top_k: int = 3) -> dict[str, Any]:
        if len(query) > settings.search.max_chars:
            raise InputError(
                f"The query is over the limit of {settings.search.max_chars:,} characters."
            )
        try:
            found = get_retriever().passages(printable(query), top_k)
        except StorageError:
            DEGRADED.labels("retrieval").inc()
            return {
                "error": "Vector database unavailable",
                "message": "Unable to retrieve content due to database connection issues",
            }
        return retrieved(found)

    return StructuredTool.from_function(
        retrieve,
        name="retrieval_tool",
        description="Search film plots. Returns the relevant passages, best first, with sources.",
        args_schema=Retrieval,
    )


def retrieved(found: Sequence[Found]) -> dict[str, Any]:
    if not found:
        return {
            "retrieved_content": [],
            "message": "No relevant content found for the given query",
            "total_results": 0,
        }
    return {"retrieved_content": list(map(_content, found)), "total_results": len(found)}


def _content(found: Found) -> dict[str, Any]:
    film, passage = found.film, found.passage
    return {
        "content_id": f"{film.film_id}#{passage.number}",
        "text": passage.text,
        "metadata": {
            "source": film.url or f"moviefinder://film/{quote(film.film_id)}",
            "page": passage.number,
            "chapter": film.label,
        },
        "relevance_score": found.relevance,
    }
