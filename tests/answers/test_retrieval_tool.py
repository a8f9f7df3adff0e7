import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool
from model_scripts import SHARK
from pydantic import ValidationError

from moviefinder.answers.retrieval_tool import retrieval_tool
from moviefinder.errors import CatalogError, InputError


def test_found_passages_come_best_first_in_the_fixed_shape(finder):
    reply = finder.retrieval_tool.invoke({"query": SHARK})
    assert list(reply) == ["retrieved_content", "total_results"]
    assert 1 <= reply["total_results"] == len(reply["retrieved_content"]) <= 3
    best = reply["retrieved_content"][0]
    assert list(best) == ["content_id", "text", "metadata", "relevance_score"]
    assert best["metadata"]["chapter"] == "Jaws (1975)"
    assert best["metadata"]["source"].startswith("https://")
    assert best["metadata"]["page"] >= 1
    scores = [each["relevance_score"] for each in reply["retrieved_content"]]
    assert scores == sorted(scores, reverse=True)
    assert finder.retrieval_tool.invoke({"query": SHARK, "top_k": 1})["total_results"] == 1


@pytest.mark.parametrize("query", ["", "zzxqj wvvkp", "🎬"])
def test_nothing_relevant(finder, query):
    assert finder.retrieval_tool.invoke({"query": query}) == {
        "retrieved_content": [],
        "message": "No relevant content found for the given query",
        "total_results": 0,
    }


def test_a_store_that_is_down(finder, monkeypatch):
    def fail(*_):
        raise CatalogError("The Qdrant server does not answer.")

    monkeypatch.setattr(finder._services.engine.index.store, "search", fail)
    down = {
        "error": "Vector database unavailable",
        "message": "Unable to retrieve content due to database connection issues",
    }
    assert finder.retrieval_tool.invoke({"query": SHARK}) == down
    assert retrieval_tool(fail, finder.settings).invoke({"query": SHARK}) == down


def test_arguments_out_of_bounds_are_refused(finder):
    for top_k in (0, 11):
        with pytest.raises(ValidationError, match="top_k"):
            finder.retrieval_tool.invoke({"query": SHARK, "top_k": top_k})
    with pytest.raises(InputError, match="limit"):
        finder.retrieval_tool.invoke({"query": "shark " * 9000})


def test_it_is_an_openai_function(finder):
    function = convert_to_openai_tool(finder.retrieval_tool)["function"]
    top_k = function["parameters"]["properties"]["top_k"]
    assert (function["name"], function["parameters"]["required"]) == ("retrieval_tool", ["query"])
    assert [top_k[key] for key in ("type", "minimum", "maximum", "default")] == [
        "integer",
        1,
        10,
        3,
    ]
