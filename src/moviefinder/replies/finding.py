"""The replies' text. It lists everything, since some front ends show nothing else."""

from collections.abc import Sequence

from moviefinder.language.text import join_words, shorten
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.search.questions import Question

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
    "ended": 'Say "keep going" for another round, or describe another film.',
}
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


def lead_in(candidates: Sequence[Candidate]) -> str:
    if not candidates:
        return NOTHING_LIKELY
    best = candidates[0]
    if best["confidence"] >= 0.6:
        return f"I think it is {label_of(best)}."
    return (
        "These fit best:" if best["confidence"] >= 0.1 else "Nothing stands out yet. The closest:"
    )


def follow_up(candidates: Sequence[Candidate], questions: Sequence[Question]) -> str:
    lines = []
    if candidates:
        which = (
            'Is that it? Say "that\'s it"'
            if len(candidates) == 1
            else "Is it one of these? Give its number"
        )
        lines.append(f'{which}, say "none of these", or add a detail.')
    if any(each["held_back"] for each in candidates):
        lines.append('Matches from the endings are hidden; say "show spoilers" to see them.')
    if questions:
        lines.append("It would help to know:")
        lines += [
            f"- {label}. {question['text']} ({' / '.join(question['options'])})"
            for label, question in zip("AB", questions, strict=False)
        ]
    return "\n".join(lines)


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
