"""The replies' text. It lists everything, since some front ends show nothing else."""

from collections.abc import Sequence

from moviefinder.language.text import join_words, printable, shorten
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.search.questions import Question
from moviefinder.settings.advanced import QuestionTuning

INVITATION = (
    "Describe the film as you remember it: a scene, a character, roughly when you saw it. "
    'For example: "90s, a boy in a shed, flying metal balls with blades".'
)
HELP = {
    "discovery": f"I find films from half a memory. {INVITATION} You can also ask what to watch.",
    "refinement": 'Pick a film by number or title, say "none of these", or add a detail. '
    'You can ask about one ("who directed 2?"), or say "new search".',
    "qa": 'Ask me about the film, say "more like this", or describe another one.',
    "recommendation": 'Pick one to ask about it, say "more", or tell me what you are after.',
    "ended": 'Add a detail, say "keep going" for another round, or describe another film.',
}
IS_THAT_IT = "Is that it?"
AFRESH = f"Let's start afresh. {INVITATION}"
NOT_A_DESCRIPTION = f"That doesn't sound like a film to me yet; I need more detail. {INVITATION}"
NOTHING_LIKELY = (
    "No film is likely enough to show yet. Can you give me more detail, such as a scene, "
    "a character, where it was set or roughly when you saw it?"
)


def film_list(candidates: Sequence[Candidate], confidences: bool = True) -> str:
    return "\n".join(_entry(n, each, confidences) for n, each in enumerate(candidates, 1))


def credits_of(candidates: Sequence[Candidate]) -> str:
    lines = (line for each in candidates if "facts" in each for line in each["facts"]["credits"])
    return " ".join(dict.fromkeys(lines))


def lead_in(candidates: Sequence[Candidate], has_lead: bool, tuning: QuestionTuning) -> str:
    if not candidates:
        return NOTHING_LIKELY
    best = candidates[0]
    if has_lead and best["confidence"] >= tuning.named:
        return f"I think it is {label_of(best)}."
    if best["confidence"] >= tuning.fitting:
        return "These fit best:"
    return "Nothing stands out yet. The closest:"


def follow_up(candidates: Sequence[Candidate], questions: Sequence[Question], lead: str) -> str:
    """It closes with the one question that a bare yes or no answers. `lead` is a film's label."""
    lines = []
    if any(each["held_back"] for each in candidates):
        lines.append('Matches from the endings are hidden; say "show spoilers" to see them.')
    if questions:
        lines.append("It would help to know (answer by letter):")
        lines += [
            f"- {label}. {question['text']} ({' / '.join(question['options'])})"
            for label, question in zip("AB", questions, strict=False)
        ]
    if lead:
        others = ", give another number" * (len(candidates) > 1)
        lines.append(f"{lead}: {IS_THAT_IT} Say yes or no{others}, or add a detail.")
    elif candidates:
        lines.append('Is it one of these? Give its number, say "none of these", or add a detail.')
    return "\n".join(lines)


def closer_look(candidate: Candidate) -> str:
    cast = candidate["facts"]["cast"][:4] if "facts" in candidate else []
    lines = [label_of(candidate), summary_line(candidate), f"With {join_words(cast)}." * bool(cast)]
    return "\n".join([*filter(None, lines), f"{IS_THAT_IT} Say yes or no, or ask me about it."])


def confirmation(candidate: Candidate) -> str:
    lines = [f"{label_of(candidate)} it is.", summary_line(candidate)]
    if facts := candidate.get("facts"):
        watch = facts["watch"]
        lines += [
            f"With {join_words(facts['cast'][:4])}." if facts["cast"] else "",
            f"Streaming on {join_words(watch['stream'][:4])}." if watch and watch["stream"] else "",
            f"Trailer: {facts['trailer']}" if facts["trailer"] else "",
        ]
    return "\n".join(filter(None, [*lines, candidate["url"], credits_of([candidate])]))


def so_far(labels: Sequence[str]) -> str:
    return printable(f"While the model thinks, the closest are {'; '.join(labels)}")


def reasons(candidates: Sequence[Candidate], is_found: bool) -> str:
    lines = []
    for each in candidates:
        why = " ".join(f'"{line}"' if is_found else line for line in each["evidence"])
        opening = f"{label_of(each)} fits your clues here" if is_found else label_of(each)
        lines.append(f"{opening}: {why}" if why else f"{label_of(each)} is only a loose fit.")
    return "\n".join(lines) or "That film was not one of my suggestions."


def sources_last(answers: Sequence[str]) -> list[str]:
    """The paragraphs of several answers, each once, so that a source in common closes them."""
    parts = [part for answer in answers for part in answer.split("\n\n")]
    return [*dict.fromkeys(reversed(parts))][::-1]


def summary_line(candidate: Candidate) -> str:
    if not (facts := candidate.get("facts")):
        return ""
    parts = (
        ", ".join(facts["genres"][:3]),
        f"directed by {join_words(facts['directors'][:2])}" if facts["directors"] else "",
        f"{facts['runtime']} min" if facts["runtime"] else "",
        f"{facts['rating']}/10" if facts["rating"] else "",
    )
    return " · ".join(filter(None, parts))


def giving_up(clues: Sequence[str], tried: Sequence[str], rounds: int) -> str:
    said = shorten(" / ".join(" ".join(clue.split()) for clue in clues), 400)
    return paragraphs(
        f"I haven't found it in {rounds} round{'s' * (rounds != 1)}, sorry.",
        f'You told me: "{said}"',
        f"I tried: {'; '.join(tried)}." if tried else "",
        "It may be television, a short or a film that the catalogue lacks. People at "
        "https://www.reddit.com/r/tipofmytongue and https://irememberthismovie.com "
        "are good at this.",
        HELP["ended"],
    )


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def notes(notices: Sequence[str]) -> str:
    return "\n".join(f"Note: {notice}" for notice in notices)


def percent(confidence: float) -> str:
    return "<1%" if confidence < 0.01 else f"{min(confidence, 0.99):.0%}"


def _entry(number: int, candidate: Candidate, confidences: bool) -> str:
    heading = (
        label_of(candidate),
        percent(candidate["confidence"]) * confidences,
        summary_line(candidate),
    )
    lines = [f"{number}. {' · '.join(filter(None, heading))}"]
    lines += [f'   "{line}"' if confidences else f"   {line}" for line in candidate["evidence"]]
    return "\n".join(lines)
