"""The names that programs may rely on. Add to these lists; never take from them."""

import importlib
import inspect

import typer

import moviefinder
import moviefinder.graph
import moviefinder.testing
from moviefinder.cli.app import app
from moviefinder.server.app import create_app

FLAGS = {
    "add": "--encoding --json --list",
    "ask": "--json --user",
    "chat": "--json --resume --user",
    "compare": "--inventory --json",
    "conversations": "--delete --json --show --user",
    "doctor": "--json",
    "drop": "--json --yes",
    "history": "",
    "history correct": "--json --none --user",
    "history erase": "--json --user --yes",
    "history export": "--force --json --user",
    "history list": "--json --only --unmatched --user",
    "history rematch": "--json --user",
    "history undo": "--json --user",
    "import": "--as --encoding --json --profile --user",
    "match": "--against --context --json",
    "mcp": "--user",
    "recommend": "--json --like --limit --trending --user",
    "refresh": "--json --since",
    "remove": "--all --json",
    "search": "--batch --genre --json --language --limit --spoilers --threshold --year "
    "--year-from --year-to",
    "serve": "--host --open --port",
    "setup": "--json --mirror --only --starter",
}
ROUTES = {
    "post /api/v1/conversations",
    "get /api/v1/conversations",
    "get /api/v1/conversations/{id}",
    "delete /api/v1/conversations/{id}",
    "post /api/v1/conversations/{id}/messages",
    "get /api/v1/search",
    "get /api/v1/films/{film_id}",
    "post /api/v1/retrieve",
    "get /api/v1/recommendations",
    "get /api/v1/preferences",
    "post /api/v1/preferences",
    "delete /api/v1/preferences",
    "post /api/v1/preferences/undo",
    "post /api/v1/history",
    "post /api/v1/history/corrections",
    "get /api/v1/history/export",
    "post /api/v1/search",
    "post /api/v1/compare/order",
    "post /api/v1/compare/inventory",
    "post /api/v1/compare/semantic",
    "get /api/v1/status",
    "post /api/v1/build",
    "get /health",
    "get /ready",
    "get /metrics",
}


def public(owner):
    return {name for name in vars(owner) if not name.startswith("_")}


def test_the_exports():
    names = "Candidates Conversation MovieFinder MovieFinderError Reply Settings".split()
    assert sorted(moviefinder.__all__) == names
    assert all(inspect.isclass(getattr(moviefinder, name)) for name in names)
    assert sorted(moviefinder.graph.__all__) == ["build_graph", "graph"]
    assert sorted(moviefinder.testing.__all__) == ["fake_services", "fake_state"]


def test_the_nodes_and_the_context():
    graph = moviefinder.graph.graph
    nodes = "answer classify confirm enrich give_up guide offer plan prefer present recommend"
    for name in (*nodes.split(), "refine", "search"):
        node = getattr(importlib.import_module(f"moviefinder.nodes.{name}"), name)
        assert (name in graph.nodes, [*inspect.signature(node).parameters]) == (
            True,
            ["state", "services"],
        )
    stages = "classifier matcher planner qa recall reranker synthesiser".split()
    assert set(graph.get_context_jsonschema()["properties"]) == {
        *("user", "max_cycles", "confidence_threshold"),
        *(f"{stage}_model" for stage in stages),
    }


def test_the_methods(finder):
    assert public(moviefinder.MovieFinder) == {
        *"ask catalog_status close compare conversation conversations doctor drop film".split(),
        *"history match own_films recommendations refresh retrieval_tool search setup".split(),
    }
    assert public(moviefinder.Conversation) == {"asend", "delete", "send", "stream", "turns"}
    assert public(type(finder.recommendations())) == {
        *"erase for_me preferences similar tools trending undo update_preference".split()
    }


def test_the_commands_and_their_flags():
    def flags(command):
        options = [name for each in command.params for name in each.opts if name.startswith("--")]
        return " ".join(sorted(options))

    top = typer.main.get_command(app)
    commands = top.commands | {
        f"history {n}": c for n, c in top.commands["history"].commands.items()
    }
    assert {name: flags(command) for name, command in commands.items()} == FLAGS


def test_the_routes(finder):
    paths = create_app(finder).openapi()["paths"]
    assert {f"{method} {path}" for path in paths for method in paths[path]} == ROUTES
