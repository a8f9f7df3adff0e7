"""What the user is told of a message's effect, where they might not expect it."""

from collections.abc import Sequence

from moviefinder.language.text import join_words, shorten

NEW_SEARCH = 'Starting a new search. Say "undo" to go back to the last one.'
NOTHING_TO_UNDO = "There is nothing to undo in this conversation."
ERASED_FOR_GOOD = "Erasing cannot be undone."
NOT_IN_FORCE = "That was no longer in force."
MISSES = {
    "unknown": 'The catalogue has no film called "{subject}". {advice}',
    "off_list": "The list has no such number.",
    "no_fit": 'None of the listed films fits "{subject}".',
    "which_one": "Which one{of}? Give its number or its title.",
    "which_film": 'Which film do you mean? Give its title or its number, as in "I loved Alien".',
    "which_question": 'Which question is that for? Give its letter, as in "A. yes".',
    "no_such_clue": "None of your clues says that, so I kept them all.",
    "no_such_wish": "I couldn't make a wish of that. Try a genre, an era, a length or a name.",
    "tv": "That sounds like television. I know only films, and no series or episodes.",
}
"""Why a part of a message could not be acted on."""


def missed(kind: str, subject: str, labels: Sequence[str]) -> str:
    choices = join_words(labels[: 3 if kind == "unknown" else None], "or")
    return MISSES[kind].format(
        subject=shorten(subject, 80),
        advice=f"Did you mean {choices}?" if labels else "Check the spelling, or describe it.",
        of=f": {choices}" * bool(labels),
    )


def some(labels: Sequence[str]) -> str:
    return join_words(labels) if len(labels) <= 3 else f"{len(labels)} films"


def dropped(text: str) -> str:
    return f'I dropped "{shorten(text, 80)}".'


def denied(text: str) -> str:
    return f'Films with "{shorten(text, 80)}" now count for less.'


def rejected(labels: Sequence[str]) -> str:
    return f"Not {join_words(labels, 'or')}, then."


def restored(labels: Sequence[str]) -> str:
    return f"I brought back {some(labels)}."


def undone(did: str) -> str:
    return f"I took back {did}."
