"""Choose the questions that tell candidates apart, and weigh the answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from moviefinder.catalog.genres import GENRES
from moviefinder.search.documents import LANGUAGE_GROUPS, PLOT, TRAITS, Floats, Ints
from moviefinder.search.elements import ELEMENTS
from moviefinder.search.matching import find
from moviefinder.search.ranker import Ranker
from moviefinder.search.reading import Reading
from moviefinder.settings.advanced import QuestionTuning

NOT_SURE = "not sure"
YES_NO = ("yes", "no")
ERA_STARTS = {"before 1970": 0, **{f"{y}s": y for y in range(1970, 2011, 10)}, "2020s": 2020}
_MAIN_GENRES = ("horror", "science fiction", "fantasy", "comedy", "action", "thriller", "drama")
_TRAIT_QUESTIONS = {
    "animation": "Was it animated?",
    "English": "Was it in English?",
    "United States": "Was it an American film?",
    "family": "Was it made for children or families?",
    "horror": "Was it a horror film?",
    "comedy": "Was it a comedy?",
    "science fiction": "Was it science fiction?",
    "fantasy": "Was it a fantasy?",
    "action": "Was it an action film?",
    "thriller": "Was it a thriller?",
    "musical": "Was it a musical?",
    "documentary": "Was it a documentary?",
    "war": "Was it a war film?",
    "western": "Was it a western?",
}


class Question(TypedDict):
    id: str
    text: str
    options: list[str]


class Answer(TypedDict):
    question: str
    option: str
    weight: float
    """1 for a plain answer, less for a hedged one."""


@dataclass(frozen=True)
class Topic:
    kind: Literal["era", "choice", "trait", "element"]
    text: str
    options: tuple[str, ...]
    cues: tuple[str, ...] = ()
    """The traits or plot words that it asks about."""


@cache
def topics() -> dict[str, Topic]:
    languages = tuple(LANGUAGE_GROUPS)[1:]
    return {
        "era": Topic("era", "Roughly when was it made?", tuple(ERA_STARTS)),
        "genre": Topic("choice", "What kind of film was it?", _MAIN_GENRES, GENRES),
        "language": Topic("choice", "What language was it in?", languages, languages),
        **{
            f"trait:{name}": Topic("trait", text, YES_NO, (name,))
            for name, text in _TRAIT_QUESTIONS.items()
        },
        **{
            f"plot:{cues[0]}": Topic("element", text, YES_NO, tuple(cues))
            for text, cues in ELEMENTS.items()
        },
    }


def question_of(topic_id: str) -> Question:
    topic = topics()[topic_id]
    return Question(id=topic_id, text=topic.text, options=[*topic.options, NOT_SURE])


def answer_shift(
    ranker: Ranker, rows: Ints, answers: Sequence[Answer], tuning: QuestionTuning
) -> Floats:
    """The log likelihood of the answers for each film. No answer rules a film out."""
    shift = np.zeros(len(rows), np.float32)
    usable = [
        answer
        for answer in answers
        if (topic := topics().get(answer["question"])) and answer["option"] in topic.options
    ]
    tables = _likelihoods(ranker, rows, [answer["question"] for answer in usable], tuning)
    for answer, table in zip(usable, tables, strict=True):
        option = topics()[answer["question"]].options.index(answer["option"])
        shift += answer["weight"] * np.log(table[:, option])
    return shift


def denial_shift(
    ranker: Ranker, rows: Ints, denied: Sequence[str], tuning: QuestionTuning
) -> Floats:
    """It counts against each film that has every word of something denied."""
    shift = np.zeros(len(rows), np.float32)
    for thing in denied:
        if wanted := [*dict.fromkeys(ranker.weights.vocabulary.terms(thing))]:
            shift -= tuning.denial * _holding(ranker, rows, wanted).all(0)
    return shift


def _holding(ranker: Ranker, rows: Ints, wanted: Sequence[int]) -> NDArray[np.bool_]:
    """By term and film, whether the film's text has it."""
    held = np.zeros((len(wanted), len(rows)), bool)
    terms, bounds = ranker.documents.gather(rows)
    positions, places = find(np.array(wanted), terms)
    held[places, bounds[:, 0].searchsorted(positions, "right") - 1] = True
    return held


def choose_questions(
    ranker: Ranker,
    reading: Reading,
    rows: Ints,
    confidences: Floats,
    asked: Collection[str],
    answers: Sequence[Answer],
    count: int,
    tuning: QuestionTuning,
) -> list[Question]:
    """The questions whose answers, together, are expected to say most about which film it is."""
    rows, chances = rows[: tuning.candidates], confidences[: tuning.candidates].astype(float)
    if len(rows) < 2 or not count or chances.sum() == 0:
        return []
    # Tempering looks past the next page, which is shown whatever the answer.
    chances = chances**tuning.tempering
    chances /= chances.sum()
    names = _open_topics(ranker, reading, asked, answers)
    tables = _likelihoods(ranker, rows, names, tuning)
    table = np.hstack([np.zeros((len(rows), 0)), *tables])
    starts = np.cumsum([0, *(part.shape[1] for part in tables)])[:-1]
    chosen: list[str] = []
    outcomes = chances[:, None]
    for _ in range(min(count, len(names))):
        joint = outcomes.T @ table
        spread = -(joint * np.log(joint / outcomes.sum(0)[:, None])).sum(0)
        gains = np.add.reduceat(spread + chances @ (table * np.log(table)), starts)
        gains[[any(_overlap(name, other) for other in chosen) for name in names]] = 0
        if gains[best := int(gains.argmax())] < tuning.min_gain:
            break
        chosen.append(names[best])
        outcomes = (outcomes[:, :, None] * tables[best][:, None, :]).reshape(len(rows), -1)
    return [question_of(name) for name in chosen]


def _overlap(first: str, second: str) -> bool:
    return first == second or not set(topics()[first].cues).isdisjoint(topics()[second].cues)


def _open_topics(
    ranker: Ranker, reading: Reading, asked: Collection[str], answers: Sequence[Answer]
) -> list[str]:
    """What has been neither asked nor said."""
    traits = dict(reading.clues.traits)
    traits |= {answer["option"]: True for answer in answers if answer["option"] in TRAITS}
    for answer in answers:
        if answer["question"].startswith("trait:") and answer["option"] in YES_NO:
            traits[answer["question"].removeprefix("trait:")] = answer["option"] == "yes"
    if any(traits.get(name) for name in topics()["language"].cues):
        traits["English"] = False
    if traits.get("English") is False or traits.get("United Kingdom"):
        traits["United States"] = False
    if traits.get("United States") or traits.get("United Kingdom"):
        traits.setdefault("English", True)
    said = set(ranker.weights.vocabulary.terms(reading.clues.plain))

    def is_open(name: str, topic: Topic) -> bool:
        if topic.kind == "era":
            return not reading.clues.made
        if topic.kind == "element":
            return said.isdisjoint(_cue_terms(ranker, topic))
        if name == "language" and traits.get("English") is not False:
            return False
        if topic.kind == "choice":
            return not any(traits.get(cue) for cue in topic.cues if cue != "animation")
        return topic.cues[0] not in traits

    return [name for name, topic in topics().items() if name not in asked and is_open(name, topic)]


def _cue_terms(ranker: Ranker, topic: Topic) -> list[int]:
    return ranker.weights.vocabulary.word_terms(topic.cues)


def _likelihoods(
    ranker: Ranker, rows: Ints, names: Sequence[str], tuning: QuestionTuning
) -> list[Floats]:
    """For each topic, by film and option, the chance that a viewer of the film says that."""
    wanted = [topics()[name] for name in names]
    of_plots = [topic for topic in wanted if topic.kind == "element"]
    elements = iter(_element_chances(ranker, rows, of_plots, tuning))
    tables = []
    for topic in wanted:
        if topic.kind == "element":
            yes = next(elements)
            tables.append(np.stack([yes, 1 - yes], 1))
        else:
            tables.append(_fact_table(ranker, rows, topic, tuning))
    return tables


def _fact_table(ranker: Ranker, rows: Ints, topic: Topic, tuning: QuestionTuning) -> Floats:
    if topic.kind == "era":
        years = ranker.documents.years[rows]
        era = np.searchsorted(list(ERA_STARTS.values()), years, "right") - 1
        distance = np.abs(era[:, None] - np.arange(len(ERA_STARTS)))
        fits = ((distance == 0) + tuning.next_era * (distance == 1)) * (years > 0)[:, None]
    else:
        names = topic.cues if topic.kind == "trait" else topic.options
        traits = ranker.documents.traits[rows][:, [TRAITS.index(name) for name in names]]
        fits = np.hstack([traits > 0, traits == 0]) if topic.kind == "trait" else traits > 0
    totals = fits.sum(1, keepdims=True)
    table = fits / np.maximum(totals, 1e-9)
    # A film that the catalogue knows nothing of is taken to be like the others.
    usual = (table.sum(0) + 1) / (table.sum() + table.shape[1])
    table = np.where(totals > 0, table, usual)
    noise = tuning.mistakes * table.shape[1] / (table.shape[1] - 1)
    return np.asarray((1 - noise) * table + noise / table.shape[1], np.float32)


def _element_chances(
    ranker: Ranker, rows: Ints, wanted: Sequence[Topic], tuning: QuestionTuning
) -> Floats:
    held = np.zeros((len(wanted), len(rows)), bool)
    if not wanted:
        return held.astype(np.float32)
    owners = {term: n for n, topic in enumerate(wanted) for term in _cue_terms(ranker, topic)}
    terms, bounds = ranker.documents.gather(rows)
    positions, places = find(np.array([*owners]), terms)
    held[
        np.array([*owners.values()])[places], bounds[:, 0].searchsorted(positions, "right") - 1
    ] = 1
    # The shorter the plot, the less its silence means.
    fullness = np.minimum((bounds[:, -1] - bounds[:, PLOT]) / tuning.full_plot_terms, 1)
    unsaid, said = tuning.yes_if_not_in_plot, tuning.yes_if_in_plot
    usual = np.maximum(held.mean(1, keepdims=True), unsaid)
    return np.asarray(np.where(held, said, unsaid + (usual - unsaid) * (1 - fullness)), np.float32)
