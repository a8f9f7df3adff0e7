"""Understand free-text answers to the clarifying questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moviefinder.language.clues import read_clues
from moviefinder.search.analysis import stem
from moviefinder.search.questions import ERA_STARTS, NOT_SURE, YES_NO, Answer, Question, topics
from moviefinder.understanding.clauses import TALK, Clause, clauses_of

HEDGED = 0.6
_UNSURE = (
    r"(?:i |im )?(?:really )?(?:not (?:really |too |so )?(?:sure|certain)|unsure|dunno"
    r"|no (?:idea|clue)"
    r"|(?:dont|do not|cant|cannot) (?:really )?(?:know|remember|recall|say|tell)|maybe|possibly"
    r"|skip|pass)"
)
_NO = (
    r"(?:i )?(?:dont (?:think|believe) so|doubt it)|(?:probably|definitely) not|not really|no|nope"
)
_YES = r"(?:i )?(?:think|believe|guess) so|probably|definitely|yes"
_WHICH = (
    r"(?:the )?(?:(a|first|1st|1|q1|former)|(b|second|2nd|2|q2|latter|other))(?: question| one)?"
)
_REPLY = re.compile(
    rf"(?:(?:and|but|oh|um|uh|hmm|then) )*(?:(?:for |to |on )?{_WHICH} (?:is )?)?"
    rf"(?:(?P<unsure>{_UNSURE})|(?P<no>{_NO})|(?P<yes>{_YES}))"
    r"(?: (?:it (?:was|wasnt|did|didnt|is|isnt)|there (?:was|wasnt|were|werent))(?: not)?)?"
    rf"(?: (?:to|for|on|about) (?:(?P<both>both|either)(?: questions| of those)?|{_WHICH}))?"
    r"(?: i think| sorry)?(?: |$)"
)
_LABEL = re.compile(r"(?<![\w'])([ABab12])[.:)]\s*(?=\w)")
_HEDGE = re.compile(r"\b(?:think|believe|guess|probably|maybe|might|could|doubt|perhaps)\b")
_DOUBT = re.compile(rf"\b{_UNSURE}\b")
_FILLER = TALK | {"recall", "set", "idea", "if", "whether", "dunno", "had", "made"}
_FILLER |= {"real", "actors", "live", "action", "cartoon"}


@dataclass(frozen=True)
class Answered:
    answers: list[Answer]
    rest: list[Clause]
    """The clauses that say more than an answer does."""
    lone: str = ""
    """A single "yes" or "no" that names no question, and so may be about the list instead."""


def unquote(text: str, questions: Sequence[Question]) -> str:
    """Turn "Was it animated? No" and "A. no" into "a no", which reads as one clause."""
    for label, question in zip("ab", questions, strict=False):
        quoted = rf"(?:\b{label}\W+)?{re.escape(question['text'][:-1])}\?[\s:-]*"
        text = re.sub(quoted, f"; {label}) ", text, flags=re.IGNORECASE)

    def relabel(found: re.Match[str]) -> str:
        reply = Clause.of(text[found.end() :]).plain
        if found[1].isdecimal() and not re.match(rf"(?:{_UNSURE}|{_NO}|{_YES})\b", reply):
            return found[0]
        return f"; {found[1]} "

    return _LABEL.sub(relabel, text) if questions else text


def read_answers(clauses: list[Clause], questions: Sequence[Question]) -> Answered:
    given: dict[int, tuple[str, float]] = {}
    loose: list[tuple[str, float, int]] = []
    rest: list[Clause] = []
    for number, clause in enumerate(clauses):
        for part in _parts(clause):
            if replies := _short_replies(part):
                for which, option, weight in replies:
                    given |= dict.fromkeys(which, (option, weight))
                    loose += [(option, weight, number)] * (not which)
                continue
            named = {n: reply for n, q in enumerate(questions) if (reply := _on_topic(part, q))}
            for option, _ in named.values():
                # In "no, there was no hospital" the first word is the same answer.
                if loose and loose[-1][::2] == (option, number - 1) and len(loose) == 1:
                    loose.pop()
            given |= named
            if not named or _says_more(part, [questions[n] for n in named]):
                rest.append(part)
    lone = loose[0][0] if len(loose) == 1 and loose[0][0] in YES_NO and loose[0][1] == 1 else ""
    for option, weight, _ in loose:
        free = [n for n, q in enumerate(questions) if n not in given and option in q["options"]]
        if free:
            given[free[0]] = (option, weight)
    answers = [
        Answer(question=question["id"], option=given[n][0], weight=given[n][1])
        for n, question in enumerate(questions)
        if n in given and given[n][0] in question["options"]
    ]
    return Answered(answers, rest, lone if len(given) < 2 else "")


def is_short_reply(clause: Clause) -> bool:
    return bool(_short_replies(clause))


def _parts(clause: Clause) -> list[Clause]:
    """ "not animated and no hospital" is two answers."""
    if len(clause.words) > 14 or "black and white" in clause.plain:
        return [clause]
    return [part for text in re.split(r"(?= and )", clause.text) for part in clauses_of(text)]


def _short_replies(clause: Clause) -> list[tuple[tuple[int, ...], str, float]]:
    text = clause.plain
    replies: list[tuple[tuple[int, ...], str, float]] = []
    while text:
        if not (found := _REPLY.match(text)):
            return []
        first, second = found[1] or found[7], found[2] or found[8]
        which = (0, 1) if found["both"] else (0,) if first else (1,) if second else ()
        option = NOT_SURE if found["unsure"] else "no" if found["no"] else "yes"
        replies.append((which, option, HEDGED if _HEDGE.search(found[0]) else 1.0))
        text = text[found.end() :]
    return replies


def _on_topic(clause: Clause, question: Question) -> tuple[str, float] | None:
    if (topic := topics().get(question["id"])) is None:
        return None
    clues = read_clues(clause.text)
    stated, option = dict(clues.traits), None
    if topic.kind == "era":
        middles = [sum(span) / 2 for span in clues.made]
        middles += [1960] * ("before 1970" in clause.plain)
        eras = [name for name, start in ERA_STARTS.items() if middles and start <= middles[-1]]
        option = eras[-1] if eras else None
    elif topic.kind == "choice":
        chosen = (name for name in topic.options if stated.get(name, name.lower() in clause.words))
        option = next(chosen, None)
    elif topic.kind == "trait":
        option = YES_NO[not stated[topic.cues[0]]] if topic.cues[0] in stated else None
    elif not _cue_stems(question).isdisjoint(map(stem, clause.words)):
        # In a long clause a "not" is likely to be about something else.
        option = YES_NO[clause.is_negative and not _says_more(clause, [question])]
    if option is None:
        return None
    if _DOUBT.search(clause.plain.replace("maybe", "")):
        return NOT_SURE, 1.0
    return option, HEDGED if _HEDGE.search(clause.plain) else 1.0


def _cue_stems(question: Question) -> set[str]:
    return set(map(stem, topics()[question["id"]].cues))


def _says_more(clause: Clause, questions: Sequence[Question]) -> bool:
    asked = Clause.of(" ".join(" ".join([q["text"], *q["options"]]) for q in questions)).words
    known = {*map(stem, (*asked, "b", "scene")), *(cue for q in questions for cue in _cue_stems(q))}
    return any(word not in _FILLER and stem(word) not in known for word in clause.words)
