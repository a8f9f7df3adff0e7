"""Decide what a message asks for, by rules, which a learned model then reviews.

A clause is a command only if all of it is made of the words that people use about the search, so
"the second killer" and "no one believes her" stay plot.
"""

import re
from collections.abc import Callable

from moviefinder.answers.keyless import topics_asked
from moviefinder.search.questions import Answer
from moviefinder.understanding import phrases
from moviefinder.understanding.answers import read_answers, unquote
from moviefinder.understanding.chatter import is_chatter
from moviefinder.understanding.clauses import TALK, Clause, clauses_of, joined
from moviefinder.understanding.hunch import tells_plot
from moviefinder.understanding.intent import Intent, Scene
from moviefinder.understanding.references import point, point_loosely
from moviefinder.understanding.review import review
from moviefinder.understanding.verdicts import Verdicts, question_in, read_verdicts

_LONGEST_REQUEST = 45
_LONE_NO_WEIGHT = 0.3
_PICK_OR_ADD = "Pick a film, turn them down, or add a detail."
_IDLE = TALK | set("instead bugging annoying driving crazy nuts other else help next new".split())
_NAMED = re.compile(
    r"\b(?:(?i:it'?s|it is|it was|the (?:title|film|movie) (?:is|was)) "
    r"(?:(?i:called) |(?=[A-Z0-9\"]))|(?i:found it|remembered)\W+(?i:it'?s |it was )?)"
    r"(?P<title>[^!?\n]+)"
)
_MEMORY = re.compile(
    r"\b(?:saw (?:it|this)|remember|as a (?:kid|child)|years ago|where an?|cant find"
    r"|forg[eo]t the (?:name|title))\b"
)
_ABOUT_IT = re.compile(
    r"\b(?:this film(?! where| about)|in it|in this|about it|about this|of it"
    r"|wonder\w*|curious|want to know)\b"
)
_MINE = re.compile(r"(?:\w+ ){0,5}(?:(?:in|not) mine|mine (?:had|has|was|wasnt|is|didnt))\b")
_UNDO = re.compile(r"(?:\w+ )?undo(?: that| it)?(?: please)?")
_NOT_IT = re.compile(r"\b(?:not|isnt) (?:it|that)(?: one)?$")
_WISH = re.compile(
    r"^(?:\w+ )?(?:something|anything|only|less|more|not?|nothing|make it|under|from|on|for|but"
    r"|maybe|how about)\b"
)


def classify(text: str, scene: Scene, is_title: Callable[[str], bool] = lambda _: False) -> Intent:
    """`is_title` keeps a film such as "In the Mood for Love" from being read as a request."""
    clauses = clauses_of(unquote(text, scene.questions))
    request = _request(clauses, scene)
    is_wordy = request and request["kind"] in ("recommend", "preference") and text.count(" ") > 1
    if is_wordy and is_title(text):
        request = None
    intent = request or _BY_PHASE[scene.phase](clauses, scene)
    if (other := review(intent, clauses, scene)) and not is_title(text):
        intent = other
    if intent["kind"] == "describe" or (intent["kind"] == "new_search" and intent.get("guessed")):
        intent["clue"] = text
    elif intent["kind"] in ("clue", "reject", "correct") and (named := _NAMED.search(text)):
        intent["title"] = named["title"].strip(' ."')
    intent["text"] = text
    return intent


def _request(clauses: list[Clause], scene: Scene) -> Intent | None:
    """What can be asked for in any phase."""
    whole = Clause.of(joined(clauses))
    if scene.phase == "qa" and scene.follows_pick and _UNDO.fullmatch(whole.plain):
        return Intent(kind="correct")
    is_short = len(whole.words) <= _LONGEST_REQUEST
    if is_short and not _MEMORY.search(whole.plain):
        if any(_asks_for_recommendations(clause, scene) for clause in clauses):
            return Intent(kind="recommend")
        opening = next((c for c in clauses if not c.is_talk and not phrases.is_courtesy(c)), whole)
        is_taste = any(phrases.PREFERENCE.search(each.plain) for each in (clauses[0], opening))
        is_verdict = scene.phase == "refinement" or (scene.phase == "qa" and "undo" in whole.words)
        if is_taste and not (is_verdict and _is_about_list(clauses, scene)):
            return Intent(kind="preference")
    for number, clause in enumerate(clauses[:3]):
        if phrases.NEW_SEARCH.match(clause.plain) and not _is_about_list(clauses, scene):
            return Intent(kind="new_search", clue=_description(clauses[number:]))
        if len(clause.words) > 6 and not clause.is_talk:
            break
    has_list = scene.phase == "refinement" and scene.shown
    if has_list and any(phrases.SPOILERS.match(clause.plain) for clause in clauses[:2]):
        return Intent(kind="spoilers")
    is_polite = all(phrases.is_courtesy(clause) or clause.is_talk for clause in clauses)
    if is_polite and any(map(phrases.is_courtesy, clauses)) and not _is_about_list(clauses, scene):
        return Intent(kind="greeting")
    return None


def _asks_for_recommendations(clause: Clause, scene: Scene) -> bool:
    if not (found := phrases.RECOMMEND.search(clause.plain)):
        return False
    if found[0].endswith(("like", "similar")) and scene.phase in ("discovery", "refinement"):
        # "something like a werewolf" describes, as does a likeness given while searching.
        likeness = clause.plain[found.end() :].split()
        is_plot = likeness[:1] in (["a"], ["an"]) or len(likeness) > 7
        return not is_plot and (scene.phase == "discovery" or "something" not in found[0])
    return not (scene.phase == "refinement" and phrases.MORE.match(clause.plain))


def _is_about_list(clauses: list[Clause], scene: Scene) -> bool:
    if scene.phase == "qa":
        rejected = read_verdicts(clauses, scene.shown).rejected
        return bool(rejected) or any(map(phrases.is_regret, clauses))
    if scene.phase not in ("refinement", "recommendation") or not scene.shown:
        return False
    verdicts = read_verdicts(clauses, scene.shown)
    starts_anew = any(phrases.NEW_SEARCH.match(clause.plain) for clause in verdicts.rest)
    has_verdict = verdicts.picks or verdicts.rejected or verdicts.rejects_all or verdicts.says_found
    return bool(has_verdict) and not starts_anew


def _description(clauses: list[Clause]) -> str:
    """What is left of a request for a new search once the request is taken off."""
    for number, clause in enumerate(clauses):
        found = phrases.NEW_SEARCH.match(clause.plain)
        at = len(found[0].split()) if found else 0
        if not _IDLE.issuperset(clause.words[at:]):
            return joined([clause.split(at)[1], *clauses[number + 1 :]])
    return ""


def _discovery(clauses: list[Clause], scene: Scene) -> Intent:
    if len(clauses) == 1 and clauses[0].plain in ("yes", "no", "ok", "okay", "none of these"):
        return Intent(kind="greeting")
    return Intent(kind="describe")


def _refinement(clauses: list[Clause], scene: Scene) -> Intent:
    verdicts = read_verdicts(clauses, scene.shown)
    if about_one := _pick_or_question(clauses, verdicts, scene):
        return about_one
    answered = read_answers(verdicts.rest, scene.questions)
    clue = joined([clause for clause in answered.rest if not _is_idle(clause)])
    answers, rejected = answered.answers, verdicts.rejected
    if answered.lone == "yes" and not (clue or rejected or verdicts.rejects_all):
        if len(scene.shown) == 1 and not answers:
            return Intent(kind="pick", pick=0)
        if not answers and scene.shown:
            return Intent(kind="unclear", problem="Which one? Give its number or its title.")
    is_first_word = bool(verdicts.rest) and verdicts.rest[0].words == clauses[0].words
    if answered.lone == "no" and is_first_word and not verdicts.rejects_all:
        # Someone who saw their film would have said so. The "no" may answer a question too.
        rejected = rejected or list(range(len(scene.shown)))
        answers = read_answers(verdicts.rest[1:], scene.questions).answers
        if len(clauses) == 1:
            answers = [Answer(**{**one, "weight": _LONE_NO_WEIGHT}) for one in answered.answers]
    elif answered.lone == "no" and is_first_word:
        answers = read_answers(verdicts.rest[1:], scene.questions).answers
    if verdicts.rejects_all and not rejected:
        rejected = _near_miss(clauses, scene) or list(range(len(scene.shown)))
    if rejected or verdicts.rejects_all:
        clue = joined([clause for clause in answered.rest if tells_plot(clause, scene)])
        return Intent(kind="reject", rejected=rejected, clue=clue, answers=answers)
    if verdicts.wants_more:
        return Intent(kind="more", clue=clue, answers=answers)
    if not clue and not answers and not any(clause.is_negative for clause in clauses):
        return Intent(kind="unclear", problem=_PICK_OR_ADD, guessed=True)
    return Intent(kind="clue", clue=clue, answers=answers, guessed=not answers)


def _near_miss(clauses: list[Clause], scene: Scene) -> list[int]:
    """In "close to 3, but that's not it", "it" is the film just named."""
    if len(clauses) < 2 or len(clauses[0].words) > 9 or not _NOT_IT.search(clauses[1].plain):
        return []
    places = point(clauses[0], scene.shown).places
    return [*places] if len(places) == 1 and places[0] < len(scene.shown) else []


def _is_idle(clause: Clause) -> bool:
    return phrases.is_courtesy(clause) or (
        clause.is_talk and not {"man", "guys", "god", "ring"} & {*clause.words}
    )


def _named_in(clauses: list[Clause], scene: Scene) -> list[int]:
    named = (point_loosely(clause, scene.shown) for clause in clauses)
    return [place for places in named for place in places if place < len(scene.shown)]


def _pick_or_question(clauses: list[Clause], verdicts: Verdicts, scene: Scene) -> Intent | None:
    count = len(scene.shown)
    if count and any(place >= count for place in (*verdicts.picks, *verdicts.rejected)):
        return Intent(kind="unclear", problem=f"The list only goes up to {count}.")
    rest = [clause for clause in verdicts.rest if not _is_idle(clause) or clause.is_question]
    picks = [place for place in dict.fromkeys(verdicts.picks) if place not in verdicts.rejected]
    if verdicts.says_found and not picks and not verdicts.rejects_all:
        picks = _named_in(verdicts.rest, scene) or [*range(count)]
        picks = [place for place in picks if place not in verdicts.rejected][:1]
    if len(picks) > 1:
        labels = " or ".join(f"{place + 1}, {scene.shown[place].label}," for place in picks)
        return Intent(kind="unclear", problem=f"Do you mean {labels[:-1]}?")
    if picks and count:
        return Intent(kind="pick", pick=picks[0], question=question_in(clauses, scene.shown))
    if sum(len(clause.words) for clause in rest) > _LONGEST_REQUEST or not count:
        return None
    for clause in rest:
        is_asked = clause.is_question or bool(topics_asked(clause.plain, bare=True))
        pointed = point(clause, scene.shown) if is_asked or "?" in clause.text else None
        if pointed and (places := [place for place in pointed.places if place < count]):
            if is_asked or pointed.rest.is_talk:
                return Intent(kind="ask", pick=places[0], question=joined(rest))
        elif (
            clause.is_question
            and topics_asked(clause.plain)
            and clause.words[0] not in ("was", "had")
        ):
            named = {0} if count == 1 else {*point(rest[0], scene.shown).places} & {*range(count)}
            if len(named) == 1:
                return Intent(kind="ask", pick=named.pop(), question=joined(rest))
            problem = 'Which film do you mean? Ask, say, "who directed number 2?"'
            return Intent(kind="unclear", problem=problem)
    return None


def _qa(clauses: list[Clause], scene: Scene) -> Intent:
    whole = Clause.of(joined(clauses))
    # A post tells a film and often ends in a question, but not one about the confirmed film.
    told = sum(len(clause.words) for clause in clauses if not clause.is_question)
    is_post = len(whole.words) > _LONGEST_REQUEST and told > _LONGEST_REQUEST // 2
    if is_post and not any(map(phrases.is_regret, clauses[:2])):
        return Intent(kind="new_search", guessed=True)
    verdicts = read_verdicts(clauses, scene.shown)
    ids = [film.film_id for film in scene.shown]
    mine = (
        ids.index(scene.confirmed.film_id)
        if scene.confirmed and scene.confirmed.film_id in ids
        else -1
    )
    others = [place for place in verdicts.picks if place != mine and place < len(ids)]
    if len(others) == 1 and all(map(phrases.is_second_thought, verdicts.rest)):
        return Intent(kind="pick", pick=others[0])
    asks = any(clause.is_question for clause in clauses)
    lead = 0
    while lead < len(clauses) and phrases.is_second_thought(clauses[lead]):
        lead += 1
    opening = Clause.of(joined(clauses[:lead]))
    denies = bool({"no", "nope"} & set(opening.words)) and not asks
    regrets = any(map(phrases.is_regret, clauses)) and not clauses[0].is_question
    if (
        denies
        or regrets
        or mine in verdicts.rejected
        or verdicts.rejects_all
        or _MINE.match(whole.plain)
    ):
        details = [clause for clause in verdicts.rest if tells_plot(clause, scene)]
        if not (asks and not regrets):
            return Intent(kind="correct", clue=joined(details))
    if clauses[0].words[0] in phrases.THANKS and is_chatter(whole) and "?" not in whole.text:
        return Intent(kind="greeting", guessed=True)
    if phrases.SEEKING.search(whole.plain):
        return Intent(kind="new_search", clue=whole.text)
    if asks or _ABOUT_IT.search(whole.plain) or topics_asked(whole.plain, bare=True):
        return Intent(kind="ask", question=whole.text)
    if phrases.MORE.match(whole.plain):
        return Intent(kind="recommend")
    if whole.is_talk:
        return Intent(kind="greeting")
    if ("?" in whole.text and len(whole.words) <= 10) or whole.words[0] == "any":
        return Intent(kind="ask", question=whole.text, guessed=True)
    return Intent(kind="new_search", guessed=True)


def _recommendation(clauses: list[Clause], scene: Scene) -> Intent:
    verdicts = read_verdicts(clauses, scene.shown)
    if about_one := _pick_or_question(clauses, verdicts, scene):
        return about_one
    whole = Clause.of(joined(clauses))
    if verdicts.rejected or verdicts.rejects_all or whole.plain in ("no", "nope"):
        rejected = verdicts.rejected or list(range(len(scene.shown)))
        return Intent(kind="reject", rejected=rejected, clue=joined(verdicts.rest))
    if verdicts.wants_more:
        return Intent(kind="more", clue=joined(verdicts.rest))
    if whole.is_talk:
        return Intent(kind="greeting")
    is_wish = len(whole.words) <= 4 or (len(whole.words) <= 9 and _WISH.match(whole.plain))
    if is_wish and not phrases.SEEKING.search(whole.plain):
        return Intent(kind="recommend", guessed=True)
    return Intent(kind="new_search", guessed=True)


def _ended(clauses: list[Clause], scene: Scene) -> Intent:
    wishes = [c for c in clauses if phrases.MORE.match(c.plain) and len(c.words) <= 9]
    rest = [clause for clause in clauses if clause not in wishes and not _is_idle(clause)]
    if wishes or clauses[0].plain in ("yes", "yes please", "sure"):
        return Intent(kind="more", clue=joined(rest))
    return Intent(kind="new_search", guessed=True) if rest else Intent(kind="greeting")


_BY_PHASE = {
    "discovery": _discovery,
    "refinement": _refinement,
    "qa": _qa,
    "recommendation": _recommendation,
    "ended": _ended,
}
