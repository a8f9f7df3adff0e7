"""Replies to messages that ask for no film: greetings, doubts, and questions about the finder."""

from collections.abc import Sequence

from moviefinder.language.text import join_words
from moviefinder.replies.finding import HELP, INVITATION

_OPENINGS = {
    "hello": "Hello.",
    "thanks": "You're welcome.",
    "remark": "Noted.",
    "fine": "All right.",
    "offtopic": "I can only help with films.",
    "unclear": "I didn't follow that.",
}
_WHOLE = {
    "bye": "Goodbye, and enjoy the film.",
    "erase": "Erasing forgets every mark and import, and cannot be undone. To go ahead, say "
    '"erase my tastes for good". To drop one film, say "remove Alien from my watchlist".',
    "about.use": "Tell me anything that you remember of a film: a scene, a character, an actor or "
    "director, the genre, the language, roughly the year. I list the likely films and ask what "
    'would narrow them. You can correct a clue, turn films down, or say "undo". Once it is found, '
    "ask me about it, or for something to watch next.",
    "about.data": "I search {films:,} films from many countries, by their plots in English. Most "
    "come from Wikipedia, up to early 2023, with facts from Wikidata and other open data. I know "
    "no TV series, episodes, books or games, and few shorts.",
    "about.self": "I am moviefinder, a program. I match your words against the plots of "
    "{films:,} films, with models trained on real posts by people looking for one.",
    "about.privacy": "This conversation and the films that you mark are stored where I run. You "
    'can delete a conversation, or say "erase my tastes". {models}',
    "about.score": "A percentage is my estimate of the chance that the film is yours. What the "
    "list leaves of 100% is the chance that it is another.",
}
_DOUBTS = {
    "confirm": "Do you mean that it is {films}?",
    "reject": "Shall I rule out {films}?",
    "new": "Is that another film? If so, I'll start a new search.",
    "want_to_see": "Shall I put {films} on your watchlist?",
}
NO_SPOILERS = "No spoilers, then, until you say otherwise."
SPOILERS = "Spoilers are allowed now."
KINDS = {*_OPENINGS, *_WHOLE, "help"}


def talk(kind: str, phase: str, films: int, has_model: bool) -> str:
    if kind == "help":
        return HELP[phase] if phase == "refinement" else f"Gladly. {INVITATION}"
    if kind in _OPENINGS:
        return f"{_OPENINGS[kind]} {HELP[phase]}"
    models = (
        "Your messages also go to the language model that I was set up with."
        if has_model
        else "Your messages go to no language model."
    )
    return _WHOLE[kind].format(films=films, models=models)


def doubt(step: str, labels: Sequence[str]) -> str:
    question = _DOUBTS.get(step, f"Shall I mark {{films}} as {step}?")
    return f"{question.format(films=join_words(labels))} Say yes or no."


def recap(understood: Sequence[str], turned_down: Sequence[str]) -> str:
    lines = [f"- {each}" for each in understood]
    lines += [f"Turned down: {'; '.join(turned_down)}"] * bool(turned_down)
    return "\n".join(["So far I have:", *lines]) if lines else "You have told me nothing yet."
