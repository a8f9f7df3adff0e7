"""Answer from the article's own sentences, and keep the ending back unless it is wanted."""

import re
from collections.abc import Sequence
from dataclasses import replace

from moviefinder.answers.inquiry import Finding, Inquiry
from moviefinder.answers.scorer import Scored, Sentence, scored, sentences_of
from moviefinder.search.passages import TextScorer
from moviefinder.search.reading import read

WITHHELD = Finding("That would give away how it turns out. Shall I tell you?", is_withheld=True)
NEAREST = "My sources don't say for certain. The nearest they come: "
REFUSED = Finding("You asked for no spoilers. Shall I tell you anyway?", is_withheld=True)
_THE_END = re.compile(r"\b(?:end|twist|reveal|final|finish|last|turn|spoil|really|who dies)")


def passages(
    inquiry: Inquiry, question: str, among: Sequence[Sentence] | None = None, slack: float = 0
) -> list[Scored]:
    """The sentences that answer the question, best first, those of the ending among them."""
    lines = [*(article(inquiry) if among is None else among)]
    # The title says nothing of which sentence is meant. A short one is also a common word.
    if len(title := inquiry.film.title) > 4 and not inquiry.film.plot.count(title) > 1:
        question = re.sub(
            rf"(?i)\b(in )?{re.escape(title)}\b", lambda m: "" if m[1] else "it", question
        )
    if len(lines) > (most := inquiry.tuning.most_sentences):
        weights = inquiry.sources.engine.index.ranker.weights
        tuning = inquiry.sources.settings.advanced.passages
        scorer = TextScorer(read(question, weights, by_rarity=True), weights, tuning)
        shares = dict(zip(lines, scorer.shares([line.text for line in lines]), strict=True))
        lines = sorted(lines, key=lambda line: -shares[line])[:most]
    least = inquiry.tuning.least_logit - slack
    return [each for each in scored(question, lines) if each.logit >= least]


def article(inquiry: Inquiry) -> list[Sentence]:
    return sentences_of(inquiry.film, inquiry.sources.settings.advanced.passages)


def tellable(inquiry: Inquiry) -> list[Sentence]:
    """A twist can come well before the end, so a wish for no spoilers holds back more."""
    lines = article(inquiry)
    if inquiry.spoilers == "allowed":
        return lines
    share = inquiry.tuning.guarded_share if inquiry.spoilers == "refused" else 0
    last = max((1 - share) * sum(line.place != "lead" for line in lines), 1)
    return [e for e in lines if e.place == "lead" or (e.place != "ending" and e.number < last)]


def from_article(inquiry: Inquiry, among: Sequence[Sentence] | None = None) -> Finding:
    tuning, safe = inquiry.tuning, tellable(inquiry)
    found = passages(inquiry, inquiry.question, among, tuning.near_slack)
    told = [each for each in found if each.sentence in safe]
    is_answered = bool(found) and found[0].logit >= tuning.least_logit
    if is_answered and not (told and told[0].logit >= found[0].logit - tuning.spoiler_margin):
        return WITHHELD
    if not told:
        return inquiry.admission()
    best = told[0]
    lead = f"{_capital(best.words)}. " if best.words_chance >= tuning.sure_words else ""
    lead = lead if is_answered else NEAREST
    room = tuning.most_words - _length(lead)
    most = 1 if inquiry.spoilers == "refused" else 2
    near = [
        each.sentence for each in told[:most] if each.logit >= best.logit - tuning.second_margin
    ]
    quoted = _quoted(_fitting(near, room), room, best.words)
    return Finding(lead + quoted, inquiry.text_source(best.sentence.place == "lead"))


def stated(inquiry: Inquiry, wording: re.Pattern[str]) -> Finding | None:
    """A lead has stock phrases for some facts, which are surer than the scorer."""
    lines = [e for e in article(inquiry) if e.place == "lead" and wording.search(e.text)]
    if not lines:
        return None
    room, around = inquiry.tuning.most_words, wording.search(lines[0].text)
    quoted = _quoted(_fitting(lines[:2], room), room, around[0] if around else "")
    return Finding(quoted, inquiry.text_source(is_lead=True))


def opening(inquiry: Inquiry, words: int) -> Finding:
    lines = tellable(inquiry)
    story = [line for line in lines if line.place not in ("lead", "ending")]
    # A lead's first sentence only credits the makers.
    lines = story[: len(story) // 2 + 2] or lines[1:] or lines
    if not lines:
        return inquiry.admission("what happens in it")
    told = " ".join(line.text for line in _fitting(lines, words, is_run=True))
    return Finding(_cut(told, words), inquiry.text_source(not story))


def ending(inquiry: Inquiry) -> Finding:
    """The sentences that best answer the question, then as many of the last as fit."""
    if inquiry.spoilers != "allowed":
        return REFUSED
    is_pointed = not _THE_END.search(inquiry.question.lower())
    first = passages(inquiry, inquiry.question)[:1] if is_pointed else []
    if first and first[0].sentence.place != "ending":
        found = from_article(inquiry)  # It asks after one event, which comes earlier.
        return replace(found, text=f"Spoilers: {found.text}")
    story = [line for line in article(inquiry) if line.place != "lead"]
    if not (last := [line for line in story if line.place == "ending"]):
        return inquiry.admission("how it ends")
    best = [each.sentence for each in passages(inquiry, inquiry.question, story[len(story) // 3 :])]
    room = inquiry.tuning.summary_words
    lines = _fitting([*dict.fromkeys([*best[:2], *reversed(last)])], room, is_run=True)
    return Finding(f"Spoilers: {_quoted(lines, room)}", inquiry.text_source())


def _fitting(lines: Sequence[Sentence], room: int, is_run: bool = False) -> list[Sentence]:
    """The first, and those of the others that there is room for. A run has no gaps."""
    kept = [*lines[:1]]
    for line in lines[1:]:
        if sum(_length(each.text) for each in (*kept, line)) < room:
            kept.append(line)
        elif is_run:
            break
    return kept


def _quoted(lines: Sequence[Sentence], room: int, around: str = "") -> str:
    text, last = "", None
    for line in sorted(lines, key=lambda line: (line.place != "lead", line.number)):
        text += "" if last is None else " " if last.text == line.before else " … "
        text, last = text + line.text, line
    return f'"{_cut(text, room, around)}"'


def _cut(text: str, room: int, around: str = "") -> str:
    if len(words := text.split()) <= room:
        return text
    end = max(room, _length(text[: text.find(around) + len(around)]) + 3)
    return "…" * (end > room) + " ".join(words[end - room : end]) + "…" * (end < len(words))


def _length(text: str) -> int:
    return len(text.split())


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".,")
