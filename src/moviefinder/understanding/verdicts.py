"""Read a message about the list on show: picks, rejections, answers and what is left as a clue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from moviefinder.catalog.film import Film
from moviefinder.understanding import phrases
from moviefinder.understanding.answers import is_short_reply
from moviefinder.understanding.chatter import is_chatter
from moviefinder.understanding.clauses import AUXILIARIES, WH_WORDS, Clause, joined
from moviefinder.understanding.references import point

_LONGEST_COMMAND = 16
_DISMISSALS = frozenset(
    """cross discard ditch drop eliminate exclude forget off out remove rid scratch skip
    strike""".split()
)
_THE_LIST = re.compile(
    r"\b(?:misses|lot|none|neither|nope|wrong|incorrect|these|those|them|they|theyre|list|close|luck|nothing"
    r"|match|matches|familiar|quite|bells?"
    r"|(?:not|isnt|arent) (?:it|that|this|there|right|the one|what))\b"
)
_FOUND = re.compile(
    r"\b(?:thats (?:it|the one|right|(?:the|my) film)|(?:this|that) is (?:it|the one)|that one"
    r"|found it|got it|bingo|nailed it|exactly|correct)\b"
)
_OPENERS = frozenset("it its there mine but because i this he she they the my".split())
_SUBJECTS = frozenset("it there he she they i you".split())
_RHETORICAL = re.compile(r"\b(?:(?:how|why) (?:did|could|didnt|couldnt) (?:i|you)|what an?)\b")
_REFUSAL = re.compile(r"(?:no|nope)(?: way)?|(?:definitely|certainly) not")
_CONTRAST = re.compile(r"(?:but|except) (?:on|in|with|without|set|for|older|newer)\b")
_VERDICT = re.compile(r"\b(?:yes|its|thats|cant be|definitely|isnt)\b")
_RANGE = re.compile(r"(?<=\b\d)\s?[-\u2013]\s?(?=\d\b)")
_DOUBT = re.compile(
    r"\b(?:maybe|not sure|dont know|heard of|close to|(?<!looks )(?<!sounds )(?<!seems )like)\b"
)


@dataclass
class Verdicts:
    picks: list[int] = field(default_factory=list)
    rejected: list[int] = field(default_factory=list)
    rejects_all: bool = False
    says_found: bool = False
    """Whether the user says "that's it" without saying which."""
    wants_more: bool = False
    rest: list[Clause] = field(default_factory=list)


def read_verdicts(clauses: list[Clause], shown: Sequence[Film]) -> Verdicts:
    if _is_contrast(clauses, shown):
        return Verdicts(rest=list(clauses))
    verdicts = Verdicts()
    for clause in _with_lists_joined(clauses, shown):
        # Once a plot is being told, "the first one" is likelier to be a victim than a film.
        in_story = sum(len(earlier.words) for earlier in verdicts.rest) > _LONGEST_COMMAND
        if in_story or is_short_reply(clause):
            verdicts.rest.append(clause)
        elif not _note(clause, shown, verdicts):
            verdicts.rest.append(_after_command(clause, shown, verdicts))
    return verdicts


def question_in(clauses: list[Clause], shown: Sequence[Film]) -> str:
    """The question that comes with a pick, even with no punctuation before it."""
    for number, clause in enumerate(clauses):
        for at in range(min(len(clause.words) - 1, _LONGEST_COMMAND) or 1):
            tail = clause.split(at)[1]
            opens = not at or _opens_question(tail)
            asks = tail.is_question or (not at and "?" in tail.text)
            is_idle = tail.is_talk or _RHETORICAL.search(tail.plain)
            if opens and asks and not is_idle and not point(tail, shown).places:
                return joined([tail, *clauses[number + 1 :]])
    return ""


def _opens_question(tail: Clause) -> bool:
    first, second = tail.words[:2]
    if first in WH_WORDS:
        return second not in _SUBJECTS
    return first in AUXILIARIES and (second in _SUBJECTS or "?" in tail.text)


def _is_contrast(clauses: list[Clause], shown: Sequence[Film]) -> bool:
    """ "Alien but on a boat" describes another film than Alien."""
    if len(clauses) < 2 or clauses[0].plain not in {Clause.of(film.title).plain for film in shown}:
        return False
    return bool(_CONTRAST.match(clauses[1].plain)) and "?" not in clauses[1].text


def _with_lists_joined(clauses: list[Clause], shown: Sequence[Film]) -> list[Clause]:
    """ "not 1, 2 or 3" is one clause, and so is a title with a comma or a colon in it."""
    titles = [Clause.of(film.title).plain for film in shown]
    merged: list[Clause] = []
    for clause in (Clause.of(_RANGE.sub(" to ", each.text)) for each in clauses):
        if merged and len(merged) < 6 and len(clause.words) <= _LONGEST_COMMAND:
            last, both = merged[-1], Clause.of(merged[-1].text + clause.text)
            spans = any(
                t in both.plain and t not in last.plain and t not in clause.plain for t in titles
            )
            if (
                spans
                or _completes(last, clause, shown)
                or (last.text.endswith(",") and _continues_list(last, clause, shown))
            ):
                merged[-1] = both
                continue
        merged.append(clause)
    return merged


def _completes(last: Clause, clause: Clause, shown: Sequence[Film]) -> bool:
    """As in "number 4? no way" and "anything but 2"."""
    if last.words[-1] == "anything" and clause.words[0] == "but":
        return True
    if not _REFUSAL.fullmatch(clause.plain) or len(last.words) > _LONGEST_COMMAND:
        return False
    pointed = point(last, shown)
    return bool(pointed.places) and not pointed.rest.words


def _continues_list(last: Clause, clause: Clause, shown: Sequence[Film]) -> bool:
    if len(last.words) > _LONGEST_COMMAND or not point(last, shown).places:
        return False
    pointed = point(clause, shown)
    words = set(pointed.rest.words)
    is_list = words <= {"or", "nor", "and"} or (
        bool(words & {"or", "nor", "and"}) and pointed.rest.is_talk
    )
    return bool(pointed.places) and is_list and (bool(words) or not point(last, shown).rest.words)


def _note(clause: Clause, shown: Sequence[Film], verdicts: Verdicts) -> bool:
    """Record the clause if it is wholly about the list."""
    if len(clause.words) > _LONGEST_COMMAND:
        return False
    if phrases.MORE.match(clause.plain) and len(clause.words) <= 9:
        verdicts.wants_more = True
        return True
    pointed = point(clause, shown)
    rest = pointed.rest
    is_verdict = pointed.places and _VERDICT.search(rest.plain) and is_chatter(rest)
    if not (rest.is_talk or is_verdict):
        return False
    dismisses = rest.is_negative or not _DISMISSALS.isdisjoint(rest.words)
    if "anything but" in rest.plain:
        dismisses = not rest.is_negative
    if pointed.places:
        if (clause.is_question and len(rest.words) > 1) or _DOUBT.search(rest.plain):
            return False
        (verdicts.rejected if dismisses else verdicts.picks).extend(pointed.places)
    elif dismisses and _THE_LIST.search(rest.plain):
        verdicts.rejects_all = True
    elif not dismisses and _FOUND.search(rest.plain):
        verdicts.says_found = True
    else:
        return False
    return True


def _after_command(clause: Clause, shown: Sequence[Film], verdicts: Verdicts) -> Clause:
    """Take a command off the front of a clause that runs on without punctuation."""
    words = clause.words
    for at in range(min(len(words) - 1, 8), 0, -1):
        asks = words[at] in WH_WORDS or (
            words[at] in AUXILIARIES and words[at + 1 : at + 2] in (("it",), ("there",))
        )
        if not (asks or words[at] in _OPENERS):
            continue
        head, tail = clause.split(at)
        trial = Verdicts()
        if tail.is_talk or head.words[-1] == "of" or not _note(head, shown, trial):
            continue
        # "the first one who dies" and "the second they arrive" are plot.
        is_sure = "yes" in head.words or "its" in head.words or "thats" in head.words
        next_word = words[at + 1 : at + 2]
        is_asked = asks and ("?" in tail.text or "it" in tail.words or AUXILIARIES & {*next_word})
        if trial.wants_more or (trial.picks and not (is_sure or is_asked)):
            continue
        _note(head, shown, verdicts)
        return tail
    return clause
