"""Match the parts of a message to the lettered questions."""

import re
from collections.abc import Sequence

from moviefinder.language.clues import read_clues
from moviefinder.search.analysis import stems, words
from moviefinder.search.questions import ERA_STARTS, NOT_SURE, YES_NO, Question, topics
from moviefinder.settings.advanced import ReadingTuning
from moviefinder.understanding.commands import Answer
from moviefinder.understanding.tagger import Part

OPTIONS = {"yes": "yes", "agree": "yes", "no": "no", "disagree": "no", "unsure": NOT_SURE}
_HEDGES = frozenset("think believe guess probably maybe might could doubt perhaps likely".split())
_LABELS = (
    {"a", "first", "1st", "1", "q1", "former", "both", "either", "neither"},
    {"b", "second", "2nd", "2", "q2", "latter", "other", "last", "both", "either", "neither"},
)


def is_hedged(part: Part) -> bool:
    return not _HEDGES.isdisjoint(words(part.text))


def read_answers(
    parts: Sequence[Part], questions: Sequence[Question], tuning: ReadingTuning
) -> list[Answer]:
    """A part answers the question that it names or speaks of, or else the first that it fits."""
    given: dict[int, tuple[str, Part]] = {}
    loose: list[Part] = []
    for part in parts:
        is_reply = part.act in OPTIONS or part.act == "option"
        named = {*words(" ".join(part.things))} if is_reply else set()
        places = [n for n, labels in enumerate(_LABELS[: len(questions)]) if labels & named]
        for place, question in enumerate(questions):
            stated = stated_option(part, question, tuning)
            if place in places or (stated and not places):
                option = OPTIONS.get(part.act) or stated
                given |= {place: (option, part)} if option in question["options"] else {}
                # In "no, there was no hospital" the first word is the same answer.
                if not places and len(loose) == 1 and OPTIONS[loose[0].act] == option:
                    loose.pop()
        if part.act in OPTIONS and not places and all(part is not p for _, p in given.values()):
            loose.append(part)
    for part in loose:
        option = OPTIONS[part.act]
        free = [
            n for n, each in enumerate(questions) if n not in given and option in each["options"]
        ]
        given |= dict.fromkeys(
            free if option == NOT_SURE and len(parts) == 1 else free[:1], (option, part)
        )
    return [
        Answer(questions[place]["id"], option, tuning.hedged if is_hedged(part) else 1.0)
        for place, (option, part) in sorted(given.items())
    ]


def stated_option(part: Part, question: Question, tuning: ReadingTuning) -> str | None:
    """The option that the words give, if they speak of the question's subject."""
    topic = topics().get(question["id"])
    if not topic or len(part.text.split()) > tuning.answer_words:
        return None
    clues = read_clues(part.text)
    stated = dict(clues.traits)
    if topic.kind == "era":
        middles = [sum(span) / 2 for span in clues.made if part.act != "deny"]
        middles += [1960] * bool(re.search(r"before 1970", clues.plain))
        eras = [name for name, start in ERA_STARTS.items() if middles and start <= middles[-1]]
        return eras[-1] if eras else None
    if topic.kind == "choice":
        said = words(part.text) if part.act != "deny" else []
        return next(
            (each for each in topic.options if stated.get(each, each.lower() in said)), None
        )
    if topic.kind == "trait":
        holds = stated.get(topic.cues[0])
        return None if holds is None else YES_NO[not holds or part.act == "deny"]
    if set(stems(" ".join(topic.cues))).isdisjoint(stems(part.text)):
        return None
    return YES_NO[part.act == "deny"]
