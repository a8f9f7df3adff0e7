"""Sources that disagree, and scraps among the names."""

import pytest

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import genres_of
from moviefinder.catalog.joining import Draft
from moviefinder.catalog.merge import films_of
from moviefinder.catalog.names import people
from moviefinder.catalog.readers import Record
from moviefinder.metadata.facts import catalog_facts


def draft(page_id=1, title="Tin Orchard", year=1984, **sources):
    plot = Record(title, year, page_id, plot="A farmer grows tin apples.", source="plots")
    others = (Record(title, source=s.replace("_", "-"), **said) for s, said in sources.items())
    return Draft([plot, *others])


def film(**sources):
    [merged] = films_of([draft(**sources)])
    return merged


def test_one_sources_stray_label_is_outweighed():
    merged = film(
        cmu={"tags": ["Science Fiction", "Action", "Stop motion", "Space western", "Music"]},
        us_films={"tags": ["Science Fiction"], "lead": "It is a 1984 science fiction action film."},
        wikidata={"tags": ["science fiction film", "action film"]},
    )
    assert {"action", "science fiction"} <= {*merged.genres}
    assert not {"animation", "western", "musical"} & {*merged.genres}
    assert "space western" in merged.tags


def test_a_fine_genre_is_not_the_plain_one_that_it_is_named_after():
    assert genres_of(["space western", "live-action/animated comedy"]) == ("comedy",)
    assert genres_of(["spaghetti western"]) == ("western",)


@pytest.mark.parametrize(
    ("sources", "minutes"),
    [
        ({"cmu": {"runtime": 100}, "credits": {"runtime": 122}}, 122),
        ({"cmu": {"runtime": 1, "tags": ["Animation"]}}, None),
        ({"cmu": {"runtime": 7, "tags": ["Short Film"]}}, 7),
        ({"cmu": {"runtime": 900}}, None),
    ],
)
def test_an_implausible_length_is_dropped(sources, minutes):
    assert film(**sources).runtime == minutes


def test_a_director_whom_no_other_source_bears_out_gives_way():
    lead = {"lead": "It is a 1984 film directed by Ada Quill."}
    assert film(us_films=lead, credits={"directors": ["Bo Larch"]}).directors == ("Bo Larch",)
    assert film(us_films=lead, credits={"directors": ["Quill Ada"]}).directors == ("Ada Quill",)


def test_the_year_and_the_imdb_id_go_by_the_most_sources():
    merged = film(
        year=1970,
        cmu={"year": 1984, "imdb_id": "tt0000001"},
        wikidata={"year": 1984, "imdb_id": "tt0000002"},
        imdb_ids={"imdb_id": "tt0000002"},
    )
    assert (merged.year, merged.imdb_id) == (1984, "tt0000002")


def test_scraps_are_no_names():
    listed = ["voices of", "Voices of Al Roe", "Narrated by", "Cy Fenn Jr. It", "Di Moss The"]
    assert people(listed) == ("Al Roe", "Cy Fenn Jr.", "Di Moss")
    whole = ("Cedric The Entertainer", "Kim In Kwon", "Olivia d'Abo", "The Beatles")
    assert people([*whole, "Olivia D'Abo (actress)"]) == whole


def test_a_sequels_lead_puts_both_films_in_a_series():
    lead = "It is a 1986 film, the sequel to Tin Orchard (1984) and second film in the Tin series."
    films = films_of(
        [draft(), draft(2, "Rust", 1986, us_films={"lead": lead}), draft(3, "Tin Orchard", 1999)]
    )
    assert [each.series for each in films] == ["Tin", "Tin", None]


@pytest.mark.parametrize(("stored", "shown"), [(320, 250), (330, 330), (220, 120)])
def test_a_poster_has_a_width_that_wikimedia_serves(stored, shown):
    address = "https://upload.wikimedia.org/wikipedia/en/thumb/a/ab/P.jpg/{}px-P.jpg"
    facts = catalog_facts(Film("enwiki:1", "P", thumbnail=address.format(stored)))
    assert facts["poster"] == address.format(shown)
