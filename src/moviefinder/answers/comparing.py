"""Set films side by side, to help the user choose among them."""

from collections.abc import Sequence
from itertools import compress

from moviefinder.answers import credits, plot
from moviefinder.answers.facts import meets
from moviefinder.answers.inquiry import Finding, Inquiry
from moviefinder.language.text import join_words
from moviefinder.search.passages import with_most_of


def side_by_side(inquiries: Sequence[Inquiry]) -> Finding:
    words = max(inquiries[0].tuning.summary_words // len(inquiries) - 5, 12)
    entries = []
    for each in inquiries:
        facts = each.facts
        known = (
            ", ".join(facts["genres"][:2]),
            f"by {join_words(facts['directors'][:2])}" * bool(facts["directors"]),
            f"with {join_words(facts['cast'][:2])}" * bool(facts["cast"]),
            f"{facts['runtime']} min" * bool(facts["runtime"]),
            f"{facts['rating']}/10" * bool(facts["rating"]),
        )
        story = plot.opening(each, words)
        told = story.text * bool(story.source)
        entries.append(f"- {each.film.label}: {'; '.join(filter(None, known))}. {told}")
    return Finding("\n".join(map(str.strip, entries)), _source(inquiries))


def which_has(inquiries: Sequence[Inquiry], subject: str) -> Finding:
    """The subject is a person, a kind of film, or something in the story."""
    if having := [each for each in inquiries if credits.credited(each, subject)]:
        person = credits.credited(having[0], subject)[0]
        return _having(having, "", f" {'has' if len(having) == 1 else 'have'} {person}.")
    films = [each.film for each in inquiries]
    wishes = inquiries[0].sources.recommender.read_wishes(subject, None, films)
    verdicts = [meets(wishes, each.film.year, each.facts) for each in inquiries]
    if any(verdicts):
        holds = [v and all(v[topic] for topic in v if topic != "language") for v in verdicts]
        having = [*compress(inquiries, holds)]
        lengths = [f"{each.facts['runtime']} minutes" for each in having if "minutes" in wishes]
        return _having(having, "That would be ", f", at {join_words(lengths)}." if lengths else ".")
    fitting = with_most_of(subject, films)
    return _having([e for e in inquiries if e.film in fitting], "Going by the plots, ", ".")


def _having(having: Sequence[Inquiry], before: str, after: str) -> Finding:
    if not having:
        return Finding("My sources don't say that of any of them.")
    labels = join_words([each.film.label for each in having])
    return Finding(before + labels + after, _source(having))


def _source(inquiries: Sequence[Inquiry]) -> str:
    lines = dict.fromkeys(line for each in inquiries for line in each.facts["credits"])
    return " ".join(["Source: the catalogue.", *lines])
