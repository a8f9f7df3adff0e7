"""The keyless way's tools, as the Q&A agent calls them. They keep a record of what they found."""

import math
from dataclasses import replace
from typing import Any, Literal

from langchain_core.tools import BaseTool, StructuredTool

from moviefinder.answers import comparing, credits, facts, plot
from moviefinder.answers.inquiry import Finding, Inquiry
from moviefinder.answers.retrieval_tool import Retrieval, retrieved
from moviefinder.llm.prompts import clip
from moviefinder.search.passages import Passage
from moviefinder.search.retrieval import Found

_MOST_PLOT, _MOST_LEAD, _MOST_ARGUMENT = 4000, 700, 300


class FilmTools:
    def __init__(self, inquiry: Inquiry, found: dict[str, str]) -> None:
        self._inquiry, self.found = inquiry, dict(found)
        """Each text that the tools have returned, with the line that credits it."""

    def as_tools(self) -> list[BaseTool]:
        search = StructuredTool.from_function(
            self.search_plot, name="retrieval_tool", args_schema=Retrieval
        )
        others: Any = (self.film_facts, self.read_plot, self.credit, self.other_films)
        made = map(StructuredTool.from_function, (*others, self.compare_with))
        tools = (search, *made, *self._inquiry.own_tools)
        return list({tool.name: tool for tool in tools}.values())

    def search_plot(self, query: str, top_k: int = 3) -> dict[str, Any]:
        """Find the sentences of the film's plot that answer a question."""
        inquiry, found = self._inquiry, []
        lines, slack = plot.tellable(inquiry), inquiry.tuning.agent_slack
        for each in plot.passages(inquiry, query[:_MOST_ARGUMENT], lines, slack)[:top_k]:
            line = each.sentence
            self.note(Finding(line.text, inquiry.text_source(line.place == "lead")))
            passage = Passage(line.number + 1, line.text, line.place == "ending")
            found.append(Found(inquiry.film, passage, round(1 / (1 + math.exp(-each.logit)), 4)))
        return retrieved(found)

    def film_facts(self) -> str:
        """Get the film's director, cast, length, ratings, where to watch it and other facts."""
        inquiry = replace(self._inquiry, question="what")
        known = (facts.fact(inquiry, topic) for topic in facts.TOPICS)
        told = Finding(" ".join(each.text for each in known if each.source), inquiry.facts_source)
        lead = Finding(clip(inquiry.film.lead, _MOST_LEAD), inquiry.text_source(is_lead=True))
        return f"{self.note(told)}\n{self.note(lead)}".strip()

    def read_plot(self, part: Literal["story", "ending"] = "story") -> str:
        """Read the film's story up to its ending, or read the ending."""
        inquiry = self._inquiry
        if part == "ending" and inquiry.spoilers != "allowed":
            return 'The ending is withheld. The user can ask "how does it end?" to hear it.'
        places = ("ending",) if part == "ending" else ("opening", "middle")
        lines = [line.text for line in plot.tellable(inquiry) if line.place in places]
        told = self.note(Finding(clip(" ".join(lines), _MOST_PLOT), inquiry.text_source()))
        return told or "That part of the plot is not known."

    def credit(self, name: str) -> str:
        """Find whether an actor is in the film and as whom, or who played a character."""
        inquiry, name = self._inquiry, name[:_MOST_ARGUMENT]
        return self.note(credits.is_in(inquiry, name) or credits.who_played(inquiry, name))

    def other_films(self, person: str) -> str:
        """List the best known other films of a director or an actor."""
        return self.note(credits.other_films(self._inquiry, person[:_MOST_ARGUMENT]))

    def compare_with(self, title: str) -> str:
        """Set the film beside another one."""
        inquiry = self._inquiry
        if not (other := inquiry.sources.matcher.match(title[:_MOST_ARGUMENT]).film):
            return "The catalogue has no such film."
        return self.note(comparing.side_by_side([inquiry, replace(inquiry, film=other)]))

    def note(self, finding: Finding) -> str:
        if finding.text and finding.source:
            self.found.setdefault(finding.text, finding.source)
        return finding.text
