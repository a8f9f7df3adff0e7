import pytest
from fake_openai import Script
from fake_tmdb import FakeTmdb, movie
from model_scripts import PLAN, SHARK, VAGUE, describing, film_named, outcome, picking, scripted

from moviefinder.nodes.search import search as node
from moviefinder.search.candidates import label_of
from moviefinder.search.engine import Query
from moviefinder.services import Services
from moviefinder.testing import fake_services

pytestmark = pytest.mark.usefixtures("settings")
PLANNED = {"translations": {}}


def search(state, services):
    update = outcome(node, state, services)
    return {**update, "notices": [each for each in update["notices"] if "starter" not in each]}


def titles(update):
    return [candidate["title"] for candidate in update["candidates"]]


def film_at(services, place):
    engine = services.engine
    return engine.index.catalog.at(engine.search(Query(VAGUE)).rows[place])


def test_the_likeliest_films_come_with_evidence():
    update = search(describing(SHARK), fake_services())
    assert titles(update)[0] == "Jaws"
    assert update["candidates"][0]["evidence"]
    assert update["tokens"] == {}


def test_a_rejected_film_stays_away():
    services = Services()
    state = describing(SHARK, rejected=[film_named(services, "Jaws").film_id], cycles=1)
    assert "Jaws" not in titles(search(state, services))


def test_text_that_describes_no_film_is_not_kept_or_reranked():
    script = Script(reranker="")
    update = search(describing("how do I reset my router password", plan=PLANNED), scripted(script))
    assert ("changes" in update["draft"], script.calls) == (False, [])


def test_a_model_that_passes_the_quiz_lifts_a_film_from_far_down():
    script = Script(reranker=None)
    services = scripted(script)
    deep = film_at(services, 35)
    script.replies["reranker"] = picking(services, deep.label)
    update = search(describing(VAGUE, plan=PLANNED), services)
    assert label_of(update["candidates"][0]) == deep.label
    assert 0.5 < update["candidates"][0]["confidence"] < 0.9
    assert sum(each["confidence"] for each in update["candidates"]) <= 1
    [call] = script.calls
    assert len(call.data["films"]) == 40
    assert update["tokens"] == {"reranker": {"input": 100, "output": 10}}


@pytest.mark.parametrize(("mistakes", "weight"), [(2, 1), (3, 1), (0, 0)])
def test_a_model_that_fails_the_quiz_or_has_no_weight_changes_nothing(mistakes, weight):
    script = Script(reranker=None)
    services = scripted(script, {"rerank_weight": weight})
    script.replies["reranker"] = picking(services, film_at(services, 35).label, 100, mistakes)
    update, keyless = (
        search(describing(VAGUE, plan=PLANNED), services),
        search(describing(VAGUE), services),
    )
    assert (update["candidates"], update["questions"]) == (
        keyless["candidates"],
        keyless["questions"],
    )
    assert update["notices"] == []


@pytest.mark.parametrize(
    "reply", ["Titanic", {"picks": None}, {"picks": [{"number": 99}, 3, None]}]
)
def test_unknown_numbers_and_prose_fall_back_with_a_notice(reply):
    services = scripted(Script(reranker=reply))
    update = search(describing(VAGUE, plan=PLANNED), services)
    assert update["candidates"] == search(describing(VAGUE), services)["candidates"]
    assert "reranker model's reply could not be used" in update["notices"][0]


def test_a_guess_that_the_search_missed_reaches_the_reranker():
    script = Script(reranker=None)
    services = scripted(script)
    missed = film_at(services, -1)
    script.replies["reranker"] = picking(services, missed.label)
    plan = {"recalled": {"chances": {missed.film_id: 0.1}, "trust": 0}}
    assert titles(search(describing(VAGUE, plan=plan), services))[0] == missed.title


@pytest.mark.parametrize(
    ("trust", "is_rejected", "is_shown"), [(1, False, True), (0, False, False), (1, True, False)]
)
def test_a_guess_alone_counts_as_far_as_it_is_trusted(trust, is_rejected, is_shown):
    services = Services()
    missed = film_at(services, -1)
    plan = {"recalled": {"chances": {missed.film_id: 0.9}, "trust": trust}}
    state = describing(VAGUE, plan=plan, rejected=[missed.film_id] * is_rejected)
    assert (missed.title in titles(search(state, services))) == is_shown


def test_a_film_that_only_tmdb_knows_is_shown(serve):
    tmdb = FakeTmdb([movie(7, "The Gill Parade", 1981)])
    services = scripted(Script(), tmdb=tmdb.settings(serve(tmdb), timeout=30, deadline=30))
    plan = {"recalled": {"chances": {"tmdb:7": 0.9}, "trust": 1}}
    update = search(describing(VAGUE, plan=plan), services)
    services.close()
    assert update["candidates"][0]["film_id"] == "tmdb:7"
    assert len(update["candidates"]) > 1


def test_a_translation_is_searched_in_place_of_the_notice():
    spanish = "una película sobre un tiburón que ataca a los bañistas en la playa"
    update = search(describing(spanish, plan={"translations": {spanish: SHARK}}), Services())
    assert (titles(update)[0], update["notices"]) == ("Jaws", [])


def test_a_made_up_query_cannot_displace_the_users_own_words():
    call = PLAN | {"query": "Toy Story", "decade": "", "country": ""}
    update = search(describing(SHARK, plan={"call": call}), Services())
    assert titles(update)[0] == "Jaws"
    assert "Toy Story" not in titles(update)
