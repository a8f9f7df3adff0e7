"""Tell one fact of a film, with a yes or a no first where the question calls for one."""

import re

from moviefinder.answers.inquiry import Finding, Inquiry
from moviefinder.language.text import fold, join_words
from moviefinder.metadata.facts import Facts
from moviefinder.recommend.wishes import Wishes

TOPICS = """director cast year length genre language country age rating stream trailer poster
    money""".split()
_OPEN = re.compile(r"\b(?:wh?at'?s?|which|who'?s?|when|where|how|or)\b")
_NEEDS_TMDB = "TMDB would know, and it is not set up here."


def fact(inquiry: Inquiry, topic: str) -> Finding:
    film, facts = inquiry.film, inquiry.facts
    name, minutes = film.title, facts["runtime"]
    sums = {"cost": facts["budget"], "earned": facts["revenue"]}
    value, said, unknown = {
        "director": (join_words(facts["directors"]), f"{name} was directed by", "who directed it"),
        "cast": (join_words(facts["cast"][:6]), f"The cast of {name} includes", "who is in it"),
        "year": (film.year, f"{name} came out in", "when it came out"),
        "length": (minutes and f"{minutes} minutes", f"{name} runs", "how long it is"),
        "genre": (join_words(facts["genres"]), f"{name} is listed under", "its genre"),
        "language": (join_words(facts["languages"][:3]), f"{name} is in", "its language"),
        "country": (join_words(facts["countries"][:3]), f"{name} was made in", "where it is from"),
        "age": (facts["age_rating"], f"{name} is rated", "its age rating"),
        "rating": (
            facts["rating"] and f"{facts['rating']} out of 10 on {facts['rating_source']}",
            f"{name} scores",
            "how it is rated",
        ),
        "stream": (_offers(facts), f"For {name},", "where to watch it"),
        "trailer": (facts["trailer"], "The trailer is at", "where the trailer is"),
        "poster": (facts["poster"], "The poster is at", "where the poster is"),
        "money": (
            join_words([f"{verb} ${dollars:,}" for verb, dollars in sums.items() if dollars]),
            name,
            "what it cost or earned",
        ),
    }[topic]
    if not value:
        is_live = topic in ("age", "trailer", "money", "stream") and not facts["credits"]
        kinds = f"It is listed under {join_words(facts['genres'])}. " * bool(facts["genres"])
        return inquiry.admission(unknown, (kinds * (topic == "age") + _NEEDS_TMDB) * is_live)
    stop = "" if "://" in str(value) else "."
    return Finding(f"{_yes_or_no(inquiry, topic)}{said} {value}{stop}", inquiry.facts_source)


def meets(wishes: Wishes, year: int | None, facts: Facts) -> dict[str, bool]:
    """For each topic that the wishes speak of and the facts know, whether they agree."""
    origins, verdicts = {*facts["countries"], *facts["languages"]}, {}
    if (years := wishes.get("years")) and year:
        verdicts["year"] = years[0] <= year <= years[1]
    if (minutes := wishes.get("minutes")) and facts["runtime"]:
        verdicts["length"] = minutes[0] <= facts["runtime"] <= minutes[1]
    if (genres := wishes.get("genres")) and facts["genres"]:
        verdicts["genre"] = {*genres} <= {*map(str.lower, facts["genres"])}
    if (wanted := wishes.get("origins")) and origins:
        verdicts["country"] = not origins.isdisjoint(wanted)
        verdicts["language"] = any(each in wanted for each in facts["languages"][:2])
    if people := wishes.get("people"):
        verdicts["director"] = any(p in fold(d) for p in people for d in facts["directors"])
    return verdicts


def _yes_or_no(inquiry: Inquiry, topic: str) -> str:
    question = fold(inquiry.question).replace(fold(inquiry.film.title), "it")
    if _OPEN.search(question):
        return ""
    wishes = inquiry.sources.recommender.read_wishes(question)
    holds = meets(wishes, inquiry.film.year, inquiry.facts).get(topic)
    if topic == "director":
        surnames = {fold(name).split()[-1] for name in inquiry.facts["directors"]}
        holds = not surnames.isdisjoint(re.findall(r"[\w-]+", question)) or holds
    return "" if holds is None else "Yes. " if holds else "No. "


def _offers(facts: Facts) -> str:
    if not (watch := facts["watch"]):
        return ""
    offers = {"stream": watch["stream"], "rent": watch["rent"], "buy": watch["buy"]}
    ways = [f"{way} it on {join_words(names[:5], 'or')}" for way, names in offers.items() if names]
    if not ways:
        return f"no service is listed in {watch['region']}"
    return f"in {watch['region']} you can {'; '.join(ways)}. {watch['link'] or ''}".strip(" .")
