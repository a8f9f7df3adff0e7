# ruff: noqa: F811
import pytest
from title_catalog import ScriptedJudge, open_matcher  # noqa: F401

from moviefinder.errors import InputError
from moviefinder.titles.compare import MAX_ITEMS, Comparer


@pytest.fixture
def compare(open_matcher):
    return Comparer(open_matcher())


def items(*pairs):
    return [{"name": name, "quantity": quantity} for name, quantity in pairs]


def test_inventory_against_the_catalogue(compare):
    result = compare.inventory(["Matrix, The", "Matirx", "Zorblax"])
    assert [row["match"] for row in result["results"]] == ["The Matrix (1999)"] * 2 + [None]
    assert result["summary"] == {"total": 3, "matched": 2, "unmatched": 1}
    assert (result["exact_matches"], result["semantic_matches"]) == (1, 1)
    assert result["processing_time_ms"] > 0


def test_inventory_against_a_list(compare):
    shelf = ["Harbour Lights: The Last Tide", "Dune (1984)", "Dune (2021)", "Mad Max: Fury Road"]
    shelf += ["Spirited Away", "Aliens", "Wonder Woman", "The Matrix"]
    expected = {
        "harbour lights": shelf[0],
        "dune 2021": shelf[2],
        "Sen to Chihiro no kamikakushi": "Spirited Away",
        "tt0133093": "The Matrix",
        **dict.fromkeys(["Mad Max", "Alien", "Wonder Woman 1984", "Jaws", "Aliens: The Return"]),
    }
    result = compare.inventory(list(expected), shelf)
    assert {row["item"]: row["match"] for row in result["results"]} == expected
    assert compare.inventory(["Jaws"], [])["summary"]["unmatched"] == 1


def test_order_names_each_fault(compare):
    result = compare.order(
        items(
            ("The Matrix", 1), ("Casablanca", 2), ("Rocky", 1), ("Terminator 2: Judgment Day", 1)
        ),
        items(("Rocky 2", 1), ("casablanca", 3), ("matrix, the", 1), ("Terminator 2", 1)),
    )
    assert result["status"] == "mismatch"
    assert [pair["detected"] for pair in result["matched"]] == ["matrix, the", "Terminator 2"]
    assert (result["missing"], result["extra"]) == (items(("Rocky", 1)), items(("Rocky 2", 1)))
    [fault] = result["quantity_mismatches"]
    assert (fault["expected_quantity"], fault["detected_quantity"]) == (2, 3)
    assert (result["exact_matches"], result["semantic_matches"]) == (2, 1)


def test_order_matches_an_item_once_and_exact_first(compare):
    result = compare.order(items(("Casablanka", 1), ("Casablanca", 1)), items(("Casablanca", 1)))
    assert result["missing"] == items(("Casablanka", 1))
    twice = items(("Jaws", 1), ("Jaws", 2))
    assert compare.order(twice, twice[::-1])["status"] == "validated"
    assert compare.order([], [])["status"] == "validated"


@pytest.mark.parametrize(
    ("first", "second", "match_type"),
    [
        ("Rocky II", "rocky 2", "exact"),
        ("Some.Film.1999.1080p.mkv", "Some Film (2000)", "exact"),
        ("Master and Commander", "Master and Commander: The Far Side of the World", "semantic"),
        ("The Glass Harmonica", "The Glas Harmonica", "semantic"),
        ("Rocky", "Rocky II", "none"),
        ("Mad Max", "Mad Max: Fury Road", "none"),
        ("Quiet Bay", "Quiet Bay: The Reckoning", "none"),
        ("Dune (1984)", "Dune (2021)", "none"),
    ],
)
def test_semantic_is_the_same_both_ways(compare, first, second, match_type):
    one, other = compare.semantic(first, second), compare.semantic(second, first)
    assert (one["match_type"], one["match"]) == (match_type, match_type != "none")
    assert one["reasoning"]
    assert one | {"processing_time_ms": 0} == other | {"processing_time_ms": 0}


def test_semantic_asks_the_judge_with_the_context_but_not_of_a_sequel(open_matcher):
    judge = ScriptedJudge()
    compare = Comparer(open_matcher(judge=judge))
    assert compare.semantic("Der Untergang", "Downfall", "German titles")["match"]
    assert compare.semantic("downfall", "der untergang", "german titles")["match"]
    assert not compare.semantic("Rocky", "Rocky 2")["match"]
    compare.semantic("Der Untergang", "Downfall")
    assert [context for _, _, context in judge.asked] == ["German titles", None]


def test_a_hesitant_judge_makes_no_match(open_matcher):
    compare = Comparer(open_matcher(judge=ScriptedJudge(confidence=0.4)))
    assert not compare.semantic("Der Untergang", "Downfall")["match"]


@pytest.mark.parametrize(
    ("operation", "arguments", "message"),
    [
        ("order", (items(("Jaws", 0)), []), r"expected_items\[0\].quantity"),
        ("order", ([], items(("Jaws", True))), r"detected_items\[0\].quantity"),
        ("order", (["Jaws"], []), "an object"),
        ("order", (items(("Jaws", 1)) * 101, []), "with a quantity"),
        ("inventory", ("Jaws",), "must be a list"),
        ("inventory", (["Jaws", " "],), r"items\[1\]"),
        ("inventory", (["Jaws"] * (MAX_ITEMS + 1),), "the limit is 5,000"),
        ("semantic", ("Jaws", "x" * 501), "text2"),
        ("semantic", ("Jaws", "Jaws", "x" * 2001), "context"),
    ],
)
def test_bad_input_is_named(compare, operation, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(compare, operation)(*arguments)
