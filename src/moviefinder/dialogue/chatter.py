"""A last reading of short messages that the rules would take for plot, but that tell none."""

import re

from moviefinder.dialogue import phrases
from moviefinder.dialogue.clauses import AUXILIARIES, TALK, WH_WORDS, Clause, joined
from moviefinder.dialogue.intent import Intent, Scene

_LONGEST = 16
# Looser than TALK: one of these beside a number may be plot, but a clause of nothing else is not.
_CHAT = TALK | WH_WORDS | AUXILIARIES | phrases.THANKS | phrases.FAREWELLS
_CHAT |= frozenset(
    """additional advise ages amazing anybody anymore anyone anyway anyways app appreciate around
    ask assistant attempt batch being best better blame bot bothering bugging bunch cant care chance
    change chat clicked coming completely confirmed continue couple crazy day describe describing
    details different doing done driving earlier early effort else elsewhere enough entirely
    evening ever everything fast figured finding finished forever forgot forgotten fresh friend
    further giving glad going gone grateful happy hello help helped helpful helping here hope ideas
    info information instead jumped keep kind know known later least leave left let long love made
    making many meaning million mistake moment more morning most move mystery name new next night
    nuts obliged other others page possibilities problem properly question quick quickly rather read
    reading realised realized remaining remembered rest rock round runners said saved saw search
    searching second send separate should show since solved some something soon sort start stop stuff
    suggest super supposed switch switching talking tell thing things time title titles today told
    tonight tool trailer tried try trying turns type us use useful using watched watching welcome
    wanna gonna while wish wonderful work works worries write years""".split()
)
_STORY = re.compile(r"\b(?:he|she|his|her|him|they|their|where|who|whose|remember|about an?)\b")
_ASKS_FOR_FILMS = re.compile(
    r"\b(?:recommend(?:ations?)?(?! it| this)|similar (?:films|ones|stuff)|films (?:just )?like)\b"
    r"|^(?:\w+ ){0,4}(?:give|find|suggest|pick|need|want)(?: me| us)? something (?!else|different)"
    r"|^(?:give me|suggest|any|got any|best|good|need)\b.*\b(?:to watch|lately|tonight|in cinemas)\b"
    r"|^(?:got |know )?any (?:other )?(?:good|decent|great)\b|\b(?:should|to) (?:i |we )?watch next"
)
_TASTE = re.compile(
    r"^(?:just |finally |recently )?(?:hated|loved|adored|enjoyed|disliked|didnt like) (?!by\b)"
    r"|^(?:i )?just (?:saw|watched|rewatched) (?!an? |this |some )|\b\d+ (?:out of )?10$"
    r"|\bnot (?:really )?(?:for me|my (?:thing|taste|cup of tea))$|\bfor my (?:taste|liking)$"
)
_TASTE_OF_THIS = re.compile(
    r"\b(?:like|liked|love|loved|hate|hated|enjoy|enjoyed|seen|watched) (?:it|this|that)\b"
    r"|^(?:mark|save|add|put)\b.*\b(?:seen|watched|liked|later|watch ?list|favou?rites?)$"
)
_REGRET = re.compile(
    r"\b(?:too (?:early|fast|soon|quick\w*)|jumped the gun|by (?:mistake|accident)|misclick\w*"
    r"|wrong (?:film|one|number|pick)|my (?:bad|mistake))\b"
)
_ANOTHER_FILM = re.compile(
    r"\b(?:(?:another|other|different|new|separate|switch|switching|change) (?:film|search)\b"
    r"|switching films|(?:for|find) something (?:else|different)"
    r"|start (?:\w+ )?(?:again|over|fresh))"
)
_MORE = re.compile(
    r"\b(?:more|rest|next|further|additional|remaining|runners|coming|continue|others?|keep"
    r"|else|another (?:\w+ )?(?:round|try|go|attempt|batch|page))\b"
)
_FORGETS = re.compile(r"\b(?:remember|know|sure|details|think of|forg[eo]t\w*|say|tell)\b")
_THE_LIST = re.compile(r"\b(?:list|these|those|them|all|any|none|here|there|lot|results|options)\b")
_ADDRESS = re.compile(r"\b(?:hello|bot|you|(?:use|using) this|how do i)\b")


def is_chatter(clause: Clause) -> bool:
    """Whether the clause says nothing of any film."""
    return all(word in _CHAT or (word.isdecimal() and len(word) < 3) for word in clause.words)


def asks_for_films(whole: Clause) -> bool:
    is_short = len(whole.words) <= _LONGEST
    return is_short and not _STORY.search(whole.plain) and bool(_ASKS_FOR_FILMS.search(whole.plain))


def read_chatter(clauses: list[Clause], whole: Clause, scene: Scene) -> Intent | None:
    if len(whole.words) > 2 * _LONGEST:
        return None
    if scene.phase == "qa" and is_chatter(clauses[0]) and _REGRET.search(clauses[0].plain):
        return Intent(kind="correct", clue=joined([c for c in clauses if not is_chatter(c)]))
    if len(whole.words) > _LONGEST:
        return None
    if asks_for_films(whole):
        return Intent(kind="recommend")
    if not _STORY.search(whole.plain):
        is_taste = scene.phase == "qa" and _TASTE_OF_THIS.search(whole.plain)
        if is_taste or (scene.phase != "refinement" and _TASTE.search(whole.plain)):
            return Intent(kind="preference")
    if is_chatter(whole):
        return _without_plot(whole, scene)
    first = clauses[0]
    if is_chatter(first) and _ANOTHER_FILM.search(first.plain) and not first.is_negative:
        return Intent(kind="new_search", clue=joined(clauses[1:]))
    return None


def _without_plot(whole: Clause, scene: Scene) -> Intent | None:
    plain, is_searching = whole.plain, scene.phase in ("refinement", "ended")
    if scene.phase == "discovery":  # Many titles are made of such words.
        is_said_to_us = whole.is_question or whole.words[0] == "hello"
        return Intent(kind="greeting") if is_said_to_us and _ADDRESS.search(plain) else None
    if _ANOTHER_FILM.search(plain):
        return Intent(kind="new_search", clue="")
    is_thanks = not (phrases.THANKS | phrases.FAREWELLS).isdisjoint(whole.words)
    if scene.phase == "refinement" and _FORGETS.search(plain) and not is_thanks:
        return None
    if scene.phase == "refinement" and whole.is_negative and _THE_LIST.search(plain):
        return Intent(kind="reject", rejected=list(range(len(scene.shown))), clue="")
    if is_searching and _MORE.search(plain) and not (is_thanks and whole.is_negative):
        return Intent(kind="more", clue="")
    return Intent(kind="greeting") if is_thanks or plain.startswith("how do i") else None
