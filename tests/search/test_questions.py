import pytest

from moviefinder.search.engine import Query
from moviefinder.search.questions import NOT_SURE, Answer, choose_questions, topics

VAGUE = "a boy makes a strange friend"


def questions(engine, text, asked=(), answers=(), count=2):
    ranking = engine.search(Query(text, answers=answers))
    arguments = (ranking.reading, ranking.rows, ranking.confidences, asked, answers, count)
    return choose_questions(engine.index.ranker, *arguments, engine.settings.advanced.questions)


def all_questions(engine, text, answers=()):
    asked = []
    while more := questions(engine, text, asked, answers):
        asked += [question["id"] for question in more]
    return asked


def place(engine, title, *answers):
    given = [Answer(question=question, option=option, weight=1) for question, option in answers]
    rows = engine.search(Query(VAGUE, answers=given)).rows.tolist()
    return rows.index(engine.index.titles.rows(title)[0])


def test_two_different_questions_come_with_options_and_not_sure(engine):
    first, second = questions(engine, VAGUE)
    assert first["id"] != second["id"]
    assert first["text"].endswith("?")
    assert first["options"][-1] == second["options"][-1] == NOT_SURE


def test_nothing_that_was_said_is_asked(engine):
    said = {"era", "trait:animation", "plot:school", "trait:English"}
    assert said <= set(all_questions(engine, VAGUE))
    assert said.isdisjoint(all_questions(engine, f"{VAGUE} at school, a French cartoon of the 90s"))


def test_the_question_is_one_that_splits_the_candidates(engine):
    ranking = engine.search(Query(VAGUE))
    rows = [engine.index.titles.rows(title)[0] for title in ("The Iron Giant", "The Matrix")]
    others = set(topics()) - {"era", "trait:animation", "trait:western"}
    arguments = (ranking.reading, rows, ranking.confidences[[0, 0]], others, [], 2)
    assert [
        each["id"]
        for each in choose_questions(
            engine.index.ranker, *arguments, engine.settings.advanced.questions
        )
    ] == ["trait:animation"]


@pytest.mark.parametrize("answer", [("era", "1970s"), ("genre", "horror"), ("plot:funeral", "yes")])
def test_a_true_answer_lifts_the_film(engine, answer):
    assert place(engine, "Phantasm", answer) < place(engine, "Phantasm")


def test_one_wrong_answer_does_not_lose_the_film(engine):
    answers = [("trait:animation", "no"), ("era", "1990s"), ("plot:robot", "yes")]
    assert place(engine, "The Iron Giant", *answers) < place(engine, "The Iron Giant")


def test_not_sure_and_a_question_of_another_version_change_nothing(engine):
    assert place(engine, "Up", ("era", NOT_SURE), ("plot:retired", "yes")) == place(engine, "Up")


def test_no_two_elements_share_a_word(engine):
    vocabulary = engine.index.ranker.weights.vocabulary
    elements = [topic for topic in topics().values() if topic.kind == "element"]
    terms = [term for topic in elements for term in set(vocabulary.word_terms(topic.cues))]
    assert len(terms) == len(set(terms))
