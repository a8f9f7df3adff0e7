import asyncio
import json
import threading
import time

import pytest
from fake_wikimedia import CONTACT, FakeWikimedia, date, statement
from loopback import Response

from moviefinder.catalog.film import Film
from moviefinder.errors import ServiceError
from moviefinder.metadata.facts import WIKIDATA_CREDIT, catalog_facts
from moviefinder.metadata.items import Item
from moviefinder.metadata.wikimedia_client import WikimediaClient
from moviefinder.settings import Settings

FILMS = [Film(f"enwiki:{n}", f"Film {n}", 1999, article=f"Film {n}") for n in range(1, 6)]


@pytest.fixture
def wiki(serve):
    fake = FakeWikimedia()
    for n in range(1, 6):
        fake.add_film(n, f"Film {n}", 1999, directors=[f"Director {n}"], cast=["Extra", "Star"])
    fake.server = serve(fake)
    return fake


@pytest.fixture
def with_wiki(open_metadata, wiki):
    return lambda **more: open_metadata(
        wikimedia=wiki.settings(wiki.server, **{"deadline": 30} | more)
    )


def ask(wiki, question, **more):
    async def run():
        section = wiki.settings(wiki.server, deadline=30, **more)
        client = WikimediaClient(Settings(wikimedia=section).wikimedia)
        try:
            return await question(client)
        finally:
            await client.close()

    return asyncio.run(run())


def test_a_turns_films_take_two_requests_and_then_none(with_wiki, wiki):
    metadata = with_wiki()
    facts, notices = metadata.facts(FILMS)
    assert [one["directors"] for one in facts] == [[f"Director {n}"] for n in range(1, 6)]
    assert metadata.facts(FILMS) == (facts, notices) and not notices
    assert len(wiki.server.requests) == 2
    agent = wiki.server.requests[0].headers["user-agent"]
    assert agent.startswith("moviefinder/") and agent.endswith(f"({CONTACT})")


def test_facts_are_laid_over_the_catalogues(with_wiki, wiki):
    wiki.add_film(9, "New", 2001, cast=["Extra", "Star"], genres=["slasher film"], minutes=88)
    film = Film("enwiki:9", "New", 2001, directors=("Ours",), cast=("Star",), genres=("comedy",))
    assert with_wiki().facts([film])[0][0] == catalog_facts(film) | {
        "cast": ["Star", "Extra"],
        "genres": ["comedy", "horror"],
        "countries": ["France"],
        "languages": ["Breton"],
        "runtime": 88,
        "release_date": "2001-06-15",
        "credits": [WIKIDATA_CREDIT],
    }


def test_a_title_that_passed_to_a_remake_is_not_believed(with_wiki, wiki):
    wiki.add_film(8, "Twin (1950 film)", 1950, directors=["Old Hand"])
    wiki.add_film(9, "Twin", 2020, directors=["New Hand"])
    [facts], _ = with_wiki().facts([Film("enwiki:8", "Twin", 1950, article="Twin")])
    assert facts["directors"] == ["Old Hand"]


def test_unknown_and_own_films_keep_their_facts(with_wiki, wiki):
    metadata, own, gone = with_wiki(), Film("user:1", "Holiday"), Film("enwiki:404", "Gone")
    assert metadata.facts([own]) == ([catalog_facts(own)], [])
    assert not wiki.server.requests
    assert metadata.facts([gone]) == ([catalog_facts(gone)], [])


@pytest.mark.parametrize("fault", ["hang", Response(status=429), Response(b"No.", 403)])
def test_an_outage_costs_one_try(with_wiki, wiki, fault):
    wiki.fault = lambda request: wiki.server.closing.wait() if fault == "hang" else fault
    metadata = with_wiki(deadline=0.5)
    for film in FILMS:
        facts, [notice] = metadata.facts([film])
        assert facts == [catalog_facts(film)] and notice.startswith("Wikidata")
    assert len(wiki.server.requests) <= 1


def test_tmdb_comes_before_wikidata(open_metadata, wiki, tmdb):
    sections = {"tmdb": tmdb.settings(tmdb.server), "wikimedia": wiki.settings(wiki.server)}
    assert open_metadata(**sections).check().startswith("TMDB")
    assert not wiki.server.requests


def test_check_asks_wikidata(with_wiki, wiki):
    assert with_wiki().check().startswith("Wikidata answers")
    with pytest.raises(ServiceError, match=r"403.*wikimedia\.contact"):
        with_wiki(contact="someone else").check()
    wiki.fault = lambda request: {"hello": "world"}
    with pytest.raises(ServiceError, match=r"wikimedia\.wikidata_url"):
        with_wiki().check()


def test_batches_keep_to_the_rate_and_to_three_at_once(wiki):
    slots, crowded = threading.Semaphore(3), []

    def linger(request):
        crowded.append(not slots.acquire(blocking=False))
        time.sleep(0.02)
        slots.release()

    wiki.fault, start = linger, time.monotonic()
    ids = [f"Q{n}" for n in range(1000)]
    ask(wiki, lambda client: client.entities("labels", ids), requests_per_minute=600)
    assert crowded == [False] * 20
    assert time.monotonic() - start >= 0.95  # A burst of 10, then 10 more in a second.


def test_titles_too_long_for_a_url_are_posted(wiki):
    titles = ["Film 1", *(f"{'é' * 100} {n}" for n in range(49))]
    pages = ask(wiki, lambda client: client.pages({"prop": "info"}, titles=titles))
    assert list(pages.by_title) == ["Film 1"]
    assert [request.method for request in wiki.server.requests] == ["POST"]


def test_claims_are_read_with_rank_precision_and_unit():
    hours = {"amount": "+1.5", "unit": "http://www.wikidata.org/entity/Q25235"}
    claims = {
        "P57": [statement(None), statement({"id": "Q1"}, "deprecated"), statement({"id": "Q2"})],
        "P725": [statement({"id": "Q3"}), statement({"id": "Q4"}, "preferred")],
        "P577": [statement(date("2001-03-04")), statement(date("2000-00-00", 9))],
        "P2047": [statement({"amount": "+3", "unit": "1"}), statement(hours)],
        "P345": [statement("nm0000001"), statement("tt0000001")],
        "P4947": [statement("12-some-film"), statement("34")],
    }
    item = Item({"claims": claims})
    assert (item.links["directors"], item.links["cast"]) == (["Q2"], ["Q4", "Q3"])
    assert (item.year, item.release_date, item.runtime) == (2000, None, 90)
    assert (item.imdb_ids, item.tmdb_id) == (["tt0000001"], 34)
    assert Item({"claims": [], "labels": [], "aliases": []}).names == []


def test_recorded_replies_are_understood(wiki, real_data):
    def replay(question, *names):
        folder = real_data / "responses" / "wikimedia"
        replies = iter([json.loads((folder / f"{name}.json").read_bytes()) for name in names])
        wiki.fault = lambda request: next(replies)
        return ask(wiki, question)

    def titles_found(titles, *names):
        pages = replay(lambda client: client.pages({"prop": "info"}, titles=titles), *names)
        return {title: page["pageid"] for title, page in pages.by_title.items()}

    assert titles_found(["Kharkov"], "revisions_redirects") == {"Kharkov": 2788558}
    assert titles_found(["kharkiv"], "revisions_normalized") == {"kharkiv": 2788558}
    assert titles_found(["It%27s not"], "revisions_invalid") == {}
    assert titles_found(["Kharkiv"], "continuation", "revisions_missing") == {}
    assert wiki.server.requests[-1].query["plcontinue"].startswith("52165969|")

    def by_article(client):
        return client.entities_of_articles("claims", ["Los Angeles"])

    assert replay(by_article, "wbgetentities_missing") == {}
    city = Item(replay(by_article, "wbgetentities_Q65")["Los Angeles"])
    assert city.names[0] == "Los Angeles" and city.sitelinks > 100 and city.links["tags"]
    [row] = replay(lambda client: client.sparql("..."), "sparql_results_with_optional_values")
    assert row["duration"] == "94" and "genre" not in row
