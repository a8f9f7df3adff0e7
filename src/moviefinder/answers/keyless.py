"""With no language model, the question's topic chooses the tool."""

from moviefinder.answers import credits, facts, plot
from moviefinder.answers.inquiry import Finding, Inquiry


def answer_directly(inquiry: Inquiry) -> Finding:
    topic, subject, tuning = inquiry.topic, inquiry.subject, inquiry.tuning
    lead = [line for line in plot.article(inquiry) if line.place == "lead"]
    if topic in facts.TOPICS:
        found = facts.fact(inquiry, topic)
        if not found.source and topic in ("money", "director", "country"):
            return _either(plot.from_article(inquiry, lead), found)
        return found
    match topic:
        case "has" if subject:
            return credits.is_in(inquiry, subject) or plot.from_article(inquiry)
        case "role" if subject:
            return credits.who_played(inquiry, subject)
        case "has" | "role":
            return facts.fact(inquiry, "cast")
        case "career":
            return credits.other_films(inquiry, subject)
        case "series":
            found = plot.from_article(inquiry, lead)
            return found if found.source else credits.kin(inquiry) or found
        case "basis" | "making":
            return plot.from_article(inquiry, lead)
        case "summary":
            return plot.opening(inquiry, tuning.summary_words)
        case "opening":
            return plot.opening(inquiry, tuning.most_words)
        case "ending":
            return plot.ending(inquiry)
    return plot.from_article(inquiry)


def _either(first: Finding, second: Finding) -> Finding:
    return first if first.source else second
