"""Who is in a film, who played whom, and what else they made."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from moviefinder.answers import plot
from moviefinder.answers.inquiry import Finding, Inquiry
from moviefinder.answers.scorer import Sentence, scored
from moviefinder.catalog.film import Film
from moviefinder.language.text import fold, join_words
from moviefinder.recommend.film_graph import ACTOR, DIRECTOR, SERIES, SURNAME, title_stem
from moviefinder.search.analysis import STOP_WORDS

_CAPITAL = r"(?:[A-Z]\.|(?:Mrs?|Ms|Dr|Jr|St|Lt|Sgt)\.|\"?[A-Z\u00c0-\u00de][\w'\u2019-]*\"?)"
_NAME = rf"{_CAPITAL}(?: (?:(?:de|del|van|von|der|la|di|le) )*{_CAPITAL})*"
_IN_BRACKETS = re.compile(
    rf"(?P<role>{_NAME}|(?:[\w-]+ )?[\w-]+),? "
    rf"\((?:(?:played|voiced|portrayed) by )?(?P<actor>{_NAME})\)"
)
_AS = re.compile(
    rf"(?P<actor>{_NAME})(?:,? (?:who )?(?:co-)?stars| in [^,.]{{1,30}}?,?)?,? "
    r"(?:as|plays|playing|portrays|voices) (?:the voice of )?"
    rf"(?P<role>(?:[a-z-]+ ){{0,5}}?{_NAME}"
    r"|(?:an?|the|his|her) [^,.;]{3,50}?(?=[,.;]| and | who ))"
)
_PLAYED_BY = re.compile(rf"(?P<role>{_NAME}),? (?:played|voiced|portrayed) by (?P<actor>{_NAME})")
_TITLES = frozenset("mr mrs ms dr jr the".split())


@dataclass(frozen=True)
class Role:
    actor: str
    role: str
    sentence: Sentence | None = None
    """Where the article says so; None for a live fact."""


def credited(inquiry: Inquiry, name: str) -> list[str]:
    """The film's actors and directors of that name."""
    actors = [*inquiry.facts["cast"], *(each.actor for each in _roles(inquiry))]
    return _named(name, [*actors, *inquiry.facts["directors"]])


def is_in(inquiry: Inquiry, name: str) -> Finding | None:
    """None if the name is no person's. The cast is incomplete, so it proves no absence."""
    film, facts, roles = inquiry.film, inquiry.facts, _roles(inquiry)
    if people := _named(name, [*facts["cast"], *(each.actor for each in roles)]):
        role = next((f", as {each.role}" for each in roles if each.actor == people[0]), "")
        verb = "is" if len(people) == 1 else "are"
        said = f"Yes, {join_words(people)} {verb} in {film.title}{role * (len(people) == 1)}."
        return Finding(said, inquiry.facts_source)
    if people := _named(name, facts["directors"]):
        return Finding(
            f"{people[0]} directed it, and is not in the cast that I have.", inquiry.facts_source
        )
    known = inquiry.sources.recommender.films_of(name, (ACTOR, DIRECTOR), 1)
    if not known:
        return None
    name = next(iter(_named(name, known[0].cast + known[0].directors)), name)
    if not facts["cast"]:
        return inquiry.admission("who is in it")
    said = f"Not that I know of: {name} is not in the cast that I have, which may be incomplete."
    return Finding(f"{said} It starts with {join_words(facts['cast'][:3])}.", inquiry.facts_source)


def who_played(inquiry: Inquiry, subject: str) -> Finding:
    """Or, if the subject is an actor, whom they played."""
    if role := _role_of(inquiry, subject):
        is_lead = bool(role.sentence and role.sentence.place == "lead")
        source = inquiry.text_source(is_lead) if role.sentence else inquiry.facts_source
        return Finding(f"{role.actor} plays {role.role}.", source)
    if actors := _named(subject, inquiry.facts["cast"]):
        return inquiry.admission(f"whom {actors[0]} plays")
    return inquiry.admission("who played that part")


def other_films(inquiry: Inquiry, subject: str) -> Finding:
    film, facts, recommender = inquiry.film, inquiry.facts, inquiry.sources.recommender
    said = fold(f"{subject} {inquiry.question}")
    directs = bool(re.search(r"direct|\bmade\b|\bmake\b", said))
    named = _named(subject, [*facts["directors"], *facts["cast"]])
    if (
        not named
        and _words(subject)
        and recommender.films_of(subject, (DIRECTOR, ACTOR, SURNAME), 1)
    ):
        named = [subject]
    elif not named and directs:
        named = facts["directors"]
    elif not named and (role := _role_of(inquiry, subject)):
        named = [role.actor]
    elif not named and re.search(r"\b(?:lead|main|star)\b", said):
        named = facts["cast"]
    if not named:
        return Finding("Whom do you mean? Give me the name, and I'll list their other films.")
    person, most = named[0], inquiry.tuning.other_films
    directs = directs or (person in facts["directors"] and person not in facts["cast"])
    orders = (DIRECTOR, SURNAME, ACTOR) if directs else (ACTOR, DIRECTOR, SURNAME)
    for link in orders:
        found = recommender.films_of(person, (link,), most + 1)
        if others := [each for each in found if each.film_id != film.film_id][:most]:
            credited = others[0].cast if link == ACTOR else others[0].directors
            person = next(iter(_named(person, credited)), person)
            did = "is also in" if link == ACTOR else "also directed"
            did = did if film.film_id else did.replace("also ", "")
            return Finding(f"{person} {did} {_labels(others)}.", "Source: the catalogue.")
    return Finding(f"I know no other film with {person}.")


def kin(inquiry: Inquiry) -> Finding | None:
    """The sources name few series, but a like title and a person in common suggest one."""
    film, most = inquiry.film, inquiry.tuning.other_films
    links = [film.series] if film.series else []
    links += [f"{title_stem(film)} {name}" for name in (*film.directors[:1], *film.cast[:3])]
    found = (
        f for link in links for f in inquiry.sources.recommender.films_of(link, (SERIES,), most)
    )
    if not (others := sorted({*found} - {film}, key=lambda each: each.year or 0)[:most]):
        return None
    said = f"It seems so: {_labels(others)}, going by the titles and the people in common."
    return Finding(said, "Source: the catalogue.")


def _role_of(inquiry: Inquiry, subject: str) -> Role | None:
    if not (roles := _roles(inquiry)):
        return None
    if found := _matching(subject, roles):
        return found
    if _named(subject, inquiry.facts["cast"]):
        return None
    # The part is described, as in "the cop": the scorer finds the actor, or else the character.
    lines = [*dict.fromkeys(each.sentence for each in roles if each.sentence)]
    for each in scored(f"who plays {subject}", lines)[:1]:
        here = [role for role in roles if role.sentence == each.sentence]
        if each.logit >= inquiry.tuning.least_logit and (found := _matching(each.words, here)):
            return found
    named = plot.passages(inquiry, f"what is the name of {subject}", plot.tellable(inquiry))
    is_sure = named and named[0].words_chance >= inquiry.tuning.sure_words
    return _matching(named[0].words, roles) if is_sure else None


def _matching(text: str, roles: list[Role]) -> Role | None:
    actors, parts = _named(text, (r.actor for r in roles)), _named(text, (r.role for r in roles))
    # Among namesakes, the part that the text leaves least of.
    parts.sort(key=lambda part: _words(part)[:1] != _words(text)[:1])
    by_part = (role for part in parts[:1] for role in roles if role.role == part)
    return next(by_part, None) or next((role for role in roles if role.actor in actors), None)


def _roles(inquiry: Inquiry) -> list[Role]:
    roles = [Role(actor, role) for actor, role in inquiry.facts["roles"].items()]
    return roles + [role for line in plot.tellable(inquiry) for role in _stated(line, inquiry)]


def _stated(line: Sentence, inquiry: Inquiry) -> Iterator[Role]:
    cast = inquiry.facts["cast"]
    rules = (_IN_BRACKETS, _PLAYED_BY, _AS) if line.place == "lead" else (_IN_BRACKETS, _PLAYED_BY)
    for found in (found for rule in rules for found in rule.finditer(line.text)):
        role = Role(found["actor"], found["role"].strip(), line)
        if listed := _named(role.actor, cast):
            yield replace(role, actor=listed[0])
        elif 1 < len(role.actor.split()) < 4 and found.re is not _AS:
            yield role


def _named(text: str, names: Iterable[str]) -> list[str]:
    """The names that hold all of the text's words, or that the text holds whole. Slips pass."""
    said = _words(text)

    def holds(words: list[str], wanted: list[str]) -> bool:
        return bool(wanted) and all(
            any(OSA.distance(one, other) <= (len(one) > 4) + (len(one) > 9) for other in words)
            for one in wanted
        )

    return [
        name
        for name in dict.fromkeys(names)
        if holds(own := _words(name), said) or (len(own) > 1 and holds(said, own))
    ]


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"'s\b", "", fold(name)))
    return [word for word in words if word not in _TITLES | STOP_WORDS - {"will"}]


def _labels(films: Iterable[Film]) -> str:
    return join_words([film.label for film in films])
