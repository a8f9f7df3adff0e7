"""With no language model, the question's topic chooses the tool."""

import re

from moviefinder.answers import credits, facts, plot
from moviefinder.answers.inquiry import Finding, Inquiry

_ACTING = re.compile(r"(?i)play|pla[iy]|act|voic|role|part\b|portray|cast|character|star|\bas\b")
_BASIS = re.compile(
    r"(?i)\b(?:based (?:\w+ )?(?:up)?on|adapt(?:ed|ation)|inspired by|true story|biographical"
    r"|remake of|from (?:the|his|her) .{0,40}(?:novel|play|book|story))\b.{0,60}"
)
_SERIES = re.compile(
    r"(?i)\b(?:(?:se|pre)quels?|followed by|remade|remake|franchise|trilogy|instal+ment)\b.{0,60}"
)


def answer_directly(inquiry: Inquiry) -> Finding:
    topic, subject, tuning = inquiry.topic, inquiry.subject, inquiry.tuning
    lead = [line for line in plot.article(inquiry) if line.place == "lead"]
    if topic == "genre":  # "Is it an Audrey Hepburn film?"
        for person in inquiry.sources.recommender.read_wishes(inquiry.question).get("people", []):
            return credits.is_in(inquiry, person) or facts.fact(inquiry, topic)
    if topic in facts.TOPICS:
        found = facts.fact(inquiry, topic)
        if not found.source and topic in ("money", "director", "country", "language"):
            return _either(plot.from_article(inquiry, lead), found)
        return found
    match topic:
        case "has" if subject:
            return credits.is_in(inquiry, subject) or plot.from_article(inquiry)
        case "role" if not (_ACTING.search(inquiry.question) or credits.credited(inquiry, subject)):
            return plot.from_article(inquiry)
        case "role" if subject:
            return credits.who_played(inquiry, subject)
        case "has" | "role":
            return facts.fact(inquiry, "cast")
        case "career":
            return credits.other_films(inquiry, subject)
        case "series":
            kin = plot.stated(inquiry, _SERIES) or credits.kin(inquiry)
            return kin or plot.from_article(inquiry, lead)
        case "basis":
            return plot.stated(inquiry, _BASIS) or plot.from_article(inquiry, lead)
        case "making":
            return plot.from_article(inquiry, lead)
        case "summary":
            return plot.opening(inquiry, tuning.summary_words)
        case "opening":
            return plot.opening(inquiry, tuning.most_words)
        case "ending":
            return plot.ending(inquiry)
    return plot.from_article(inquiry)


def _either(first: Finding, second: Finding) -> Finding:
    return first if first.source and not first.text.startswith(plot.NEAREST) else second
