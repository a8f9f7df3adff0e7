"""Compare the best candidates with what the user remembers."""

import re
from collections.abc import Callable, Sequence

from moviefinder.llm.grounding import invents, mentions
from moviefinder.llm.prompts import clip, clip_all, size
from moviefinder.llm.replies import BadReply, spoken
from moviefinder.llm.stage import Stage
from moviefinder.search.candidates import Candidate, label_of

COMPARED = 3
_TASK = """Help someone find a half-remembered film. For each of the films, write one line: its \
title, what in its plot fits their memory, and what does not fit or is not mentioned. Then write \
one sentence that recommends the likeliest. Use only the data given, and name no other film or \
person. Write plain English, at most 120 words in all, with no JSON, headings or links."""
_MOST_PLOT = 1500
_FINISHED = re.compile(r".*[.!?][\"')*]*(?=\s|\Z)", re.DOTALL)
_MARKUP = re.compile(r"^[{\[`]|<\w|\]\(")


def compare(
    stage: Stage,
    clues: Sequence[str],
    candidates: Sequence[Candidate],
    plots: Sequence[str],
    on_text: Callable[[str], None],
) -> str:
    """The comparison, which `on_text` gets piece by piece; empty if the model fails."""
    room = stage.room(_TASK) - 50
    memory = clip_all(clues, room // 3)
    share = (room - size(memory)) // len(candidates) - 80
    films = []
    for candidate, plot in zip(candidates, plots, strict=True):
        facts = candidate.get("facts")
        kind = [*facts["genres"], *facts["countries"], *facts["cast"][:3]] if facts else []
        title, about = clip(label_of(candidate), share // 4), clip(", ".join(kind), share // 8)
        left = share - size(title) - size(about)
        matching = clip(" ".join(candidate["evidence"]), left // 2)
        opening = clip(plot, min(left - size(matching), _MOST_PLOT))
        films.append({"title": title, "about": about, "plot": opening, "scenes": matching})
    evidence = " ".join([*memory, *(text for film in films for text in film.values())])

    def checked(text: str) -> str:
        if _MARKUP.search(text) or invents(text, evidence):
            raise BadReply
        return text

    sent = written = ""
    with stage.or_keyless():
        for written in stage.stream(_TASK, {"memory": memory, "films": films}):
            # Only whole words go out, so that each is checked before the user sees it.
            ready = re.sub(r"\s*\S*\Z", "", spoken(written))
            if len(ready) > len(sent) and ready.startswith(sent):
                on_text(checked(ready)[len(sent) :])
                sent = ready
        text = checked(spoken(written))
        # A reply that ran out of tokens ends with its last whole sentence.
        if finished := _FINISHED.match(text):
            text = finished[0]
        if not any(mentions(text, candidate["title"]) for candidate in candidates):
            raise BadReply
        if rest := text[len(sent) :]:
            on_text(rest)
        return text
    return ""
