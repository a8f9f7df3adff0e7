"""The Q&A agent's tools, which know one film and keep a record of what they found."""

from typing import Any, Literal

from langchain_core.tools import BaseTool, StructuredTool

from moviefinder.answers.inquiry import Inquiry
from moviefinder.answers.keyless import _plot_source
from moviefinder.answers.retrieval_tool import retrieval_tool
from moviefinder.llm.prompts import clip
from moviefinder.search.passages import plot_sentences

_MOST_PLOT, _MOST_LEAD = 4000, 700
_ENDING_SENTENCES = 8


class FilmTools:
    def __init__(self, inquiry: Inquiry, found: dict[str, str]) -> None:
        self.film, self.spoilers, self._inquiry = inquiry.film, inquiry.spoilers, inquiry
        self.found = dict(found)
        """Each text that the tools have returned, with the line that credits it."""
        self._search = retrieval_tool(
            lambda: inquiry.retriever, inquiry.settings, [self.film], self.spoilers
        )

    def as_tools(self) -> list[BaseTool]:
        search = StructuredTool.from_function(
            self.search_plot,
            name=self._search.name,
            description=self._search.description,
            args_schema=self._search.args_schema,
        )
        others = map(StructuredTool.from_function, (self.film_facts, self.read_plot))
        return list({t.name: t for t in (search, *others, *self._inquiry.own_tools)}.values())

    def search_plot(self, query: str, top_k: int = 3) -> dict[str, Any]:
        reply: dict[str, Any] = self._search.invoke({"query": query[:1000], "top_k": top_k})
        for each in reply.get("retrieved_content", ()):
            self.found.setdefault(each["text"], _plot_source(self.film))
        return reply

    def film_facts(self) -> str:
        """Get the film's director, cast, length, ratings, where to watch it and other facts."""
        film, facts = self.film, self._inquiry.facts
        rating = facts["rating"] and f"{facts['rating']} out of 10 on {facts['rating_source']}"
        known = {
            "year": film.year,
            **facts,
            "runtime": facts["runtime"] and f"{facts['runtime']} minutes",
            "rating": rating,
            "rating_source": None,
            "credits": None,
            "series": film.series,
        }
        text = _plain(known)
        see = f" See {film.url}" if film.url else ""
        self.found.setdefault(text, " ".join(facts["credits"]) or f"Source: the catalogue.{see}")
        if lead := clip(film.lead, _MOST_LEAD):
            self.found.setdefault(lead, f"Source: {film.url or 'the catalogue'}")
        return f"{text}\n{lead}".strip()

    def read_plot(self, part: Literal["story", "ending"] = "story") -> str:
        """Read the film's story up to its ending, or read the ending."""
        lines, ending = plot_sentences(self.film, self._inquiry.settings.advanced.passages)
        if part == "ending" and not self.spoilers:
            return 'The ending is withheld. The user can ask "how does it end?" to hear it.'
        told = lines[ending:][-_ENDING_SENTENCES:] if part == "ending" else lines[:ending]
        if not (text := clip(" ".join(told), _MOST_PLOT)):
            return "That part of the plot is not known."
        self.found.setdefault(text, _plot_source(self.film))
        return text


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ((name.replace("_", " "), each) for name, each in value.items() if each)
        return "; ".join(f"{name}: {_plain(each)}" for name, each in pairs)
    return ", ".join(value) if isinstance(value, list) else str(value)
