"""Answer a question about a film from its facts and plot, with no language model."""

import re

from moviefinder.answers.inquiry import Inquiry
from moviefinder.catalog.film import Film
from moviefinder.language.text import fold, join_words, shorten
from moviefinder.metadata.facts import Facts
from moviefinder.search.passages import plot_sentences
from moviefinder.search.retrieval import Retriever
from moviefinder.settings.advanced import PassageTuning

_TOPICS = {
    "director": r"\bdirect(?:or|ors|ed|s)\b|who made (?:it|this|the film)",
    "cast": r"\b(?:cast|stars?|starred|starring|actors?|actress(?:es)?|acted|voiced?)\b(?! wars)"
    r"|who(?:s| is| was| else is) in\b|who play",
    "year": r"\b(?:(?:what|which) year|release[d ]|c[ao]me out"
    r"|when was (?:it|this|that)(?: film)? (?:made|from)"
    r"|how old is (?:it|this|the film))|^year$",
    "length": r"\bhow long (?:is|was|does it (?:run|last))"
    r"|\b(?:run ?time|running time|length|duration|how many minutes)\b",
    "age": r"\b(?:age rating|certificate|rated (?:r|pg)|pg|suitable|appropriate"
    r"|(?:ok|okay|safe) for|(?:kid|family) friendly)\b",
    "rating": r"\b(?:rat(?:ing|ings|ed)|score|reviews?|any good|is it good|worth watching)\b",
    "watch": r"\bwhere (?:can|could|do|to|should)(?: i| we| you)? (?:watch|see|find|get|rent|buy)"
    r"|\b(?:stream\w*|netflix|hulu|prime video|disney plus)\b",
    "trailer": r"\btrailer\b",
    "poster": r"\bposter\b",
    "genre": r"\bgenres?\b|\bwhat (?:kind|sort|type) of film",
    "origin": r"\b(?:language|country)\b|\bwhere (?:is|was) it (?:from|made)",
    "money": r"\b(?:budget|box office|gross|cost to make)\b|\bhow much (?:money )?did it",
    "series": r"\b(?:sequels?|prequels?|franchise|series)\b",
    "ending": r"\bhow (?:does|did|do) (?:\w+ ){1,4}?(?:end|finish)\b|\bending\b"
    r"|\b(?:at|in) the end\b|\btwist\b|\bspoil it",
    "plot": r"\b(?:plot|synopsis|summary|summari[sz]e|premise|storyline|story|info)\b"
    r"|\bwhat(?:s| is| was) (?:\w+ ){1,5}about$"
    r"|\b(?:tell me|more) (?:more )?about (?:it|this|that|number|the \w+ one|\d)|tell me more$"
    r"|\bdetails (?:on|about)\b"
    r"|^what happens(?: in it)?$",
}
_SPOILING = re.compile(
    r"\b(?:end|ends|ending|twist|spoil\w*|finale?|dies?|died|survives?|killer|murderer|who did it"
    r"|all a dream)\b"
)
_NO_SPOILERS = re.compile(r"\b(?:no|without|dont|do not|avoid) (?:any )?spoil|spoiler free")
_UNKNOWABLE = re.compile(
    r"\b(?:oscars?|awards?|soundtrack|composer?|composed|filmed|remake|based on|special effects?"
    r"|what else (?:did|has)|other films|wrote|written by|screenplay)\b"
)
_SUMMARY_CHARS = 700
_NEEDS_TMDB = "That needs TMDB, through TMDB_API_KEY."


def _plain(question: str) -> str:
    return " ".join(re.findall(r"\w+", fold(question).replace("'", ""))).replace("movie", "film")


def topics_asked(question: str, bare: bool = False) -> list[str]:
    """With `bare`, only if the text is little more than the topic, as in "cast" or "plot of 5"."""
    plain = _plain(question)
    if bare and not (
        len(plain.split()) <= 2 or re.match(r"(?:the )?\w+ (?:of|for|please)\b.{0,30}$", plain)
    ):
        return []
    start = "^(?:the )?" if bare else ""
    return [name for name, rule in _TOPICS.items() if re.search(f"{start}(?:{rule})", plain)]


def wants_spoilers(question: str) -> bool:
    plain = _plain(question)
    return bool(_SPOILING.search(plain)) and not _NO_SPOILERS.search(plain)


def answer_directly(inquiry: Inquiry) -> str:
    question, film = inquiry.question, inquiry.film
    retriever, spoilers = inquiry.retriever, inquiry.spoilers
    topics = topics_asked(question)
    if _UNKNOWABLE.search(_plain(question)):
        return _from_lead(question, film, retriever)
    if "ending" in topics and spoilers:
        lines, ending = plot_sentences(film, inquiry.settings.advanced.passages)
        if ending == len(lines):
            return f"I don't know how {film.label} ends: I have too little of its plot.{_see(film)}"
        return f"Spoilers. {' '.join(lines[ending:][-8:])}\n\n{_plot_source(film)}"
    if factual := [topic for topic in topics if topic not in ("ending", "plot")]:
        known = inquiry.facts
        factual = [topic for topic in factual if topic != "rating" or "age" not in factual]
        told = " ".join(_fact(topic, film, known) for topic in factual)
        source = " ".join(known["credits"]) or f"Source: the catalogue.{_see(film)}"
        return f"{told}\n\n{source}"
    if topics:
        return _summary(film, inquiry.settings.advanced.passages)
    return _from_plot(question, film, retriever, spoilers)


def _summary(film: Film, tuning: PassageTuning) -> str:
    lines, ending = plot_sentences(film, tuning)
    if not lines:
        return f"I have no plot for {film.label}.{_see(film)}"
    opening = lines[:1]
    for line in lines[1 : min(ending, (len(lines) + 1) // 2 + 1)]:
        if sum(map(len, opening)) + len(line) > _SUMMARY_CHARS:
            break
        opening.append(line)
    return f"{shorten(' '.join(opening), 2 * _SUMMARY_CHARS)}\n\n{_plot_source(film)}"


def _from_plot(question: str, film: Film, retriever: Retriever, spoilers: bool) -> str:
    if found := retriever.passages(question, 1, [film], spoilers):
        return f'The closest passage of the plot: "{found[0].passage.text}"\n\n{_plot_source(film)}'
    if not spoilers and retriever.passages(question, 1, [film], spoilers=True):
        return 'That comes up near the end. Ask "how does it end?" if you don\'t mind spoilers.'
    return f"I can't find that in what I have on {film.label}.{_see(film)}"


def _from_lead(question: str, film: Film, retriever: Retriever) -> str:
    if sentence := retriever.lead_sentence(question, film):
        return f'Wikipedia says: "{sentence}"\n\nSource: {film.url}'
    return f"I can't find that in what I have on {film.label}.{_see(film)}"


def _fact(topic: str, film: Film, facts: Facts) -> str:
    name = film.title
    if topic == "watch":
        return _where_to_watch(name, facts)
    origin = [join_words(facts["countries"]), join_words(facts["languages"][:3])]
    sums = {"cost": facts["budget"], "earned": facts["revenue"]}
    money = [f"{verb} ${dollars:,}" for verb, dollars in sums.items() if dollars]
    value, said, unknown = {
        "director": (join_words(facts["directors"]), f"{name} was directed by", "who directed it"),
        "cast": (join_words(facts["cast"][:8]), f"The cast of {name} includes", "who is in it"),
        "year": (film.year, f"{name} came out in", "when it came out"),
        "length": (
            facts["runtime"] and f"{facts['runtime']} minutes",
            f"{name} runs",
            "its length",
        ),
        "age": (facts["age_rating"], f"{name} is rated", "its age rating"),
        "rating": (
            facts["rating"] and f"{facts['rating']} out of 10 on {facts['rating_source']}",
            f"{name} scores",
            "how it is rated",
        ),
        "trailer": (facts["trailer"], "The trailer is at", "of a trailer"),
        "poster": (facts["poster"], "The poster is at", "of a poster"),
        "genre": (join_words(facts["genres"]), f"{name} is listed under", "its genre"),
        "origin": (", in ".join(filter(None, origin)), f"{name} was made in", "where it was made"),
        "money": (join_words(money), name, "what it cost or earned"),
        "series": (film.series, f"{name} belongs to", "whether it is part of a series"),
    }[topic]
    if value:
        return f"{said} {value}{'' if topic in ('trailer', 'poster') else '.'}"
    is_live = topic in ("age", "trailer", "money") and not facts["credits"]
    return f"I don't know {unknown}.{f' {_NEEDS_TMDB}' * is_live}"


def _where_to_watch(name: str, facts: Facts) -> str:
    if not (watch := facts["watch"]):
        return f"I don't know where to watch {name}.{f' {_NEEDS_TMDB}' * (not facts['credits'])}"
    offers = {
        "stream it on": watch["stream"],
        "rent it on": watch["rent"],
        "buy it on": watch["buy"],
    }
    ways = [
        f"{way} {join_words(services[:5], 'or')}" for way, services in offers.items() if services
    ]
    if not ways:
        return f"No service lists {name} in {watch['region']}."
    return f"In {watch['region']} you can {'; '.join(ways)}. {watch['link'] or ''}".strip()


def _plot_source(film: Film) -> str:
    if film.plot_source == "model-written":
        return f"Source: a model-written synopsis, which may be wrong.{_see(film)}"
    if film.plot_source == "user":
        return "Source: the plot that you added."
    return f"Source: {film.url or 'the catalogue'}"


def _see(film: Film) -> str:
    return f" See {film.url}" if film.url else ""
