import asyncio

import pytest
from served import SHARK

from benchmarks.server_process import COMMAND, environment

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")


def test_every_tool_through_the_sdks_client_over_stdio(finder, home):
    async def session():
        command = mcp.StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--user", "ann"], env=environment(home)
        )
        async with mcp.Client(command, read_timeout_seconds=120) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            await use(tools, call)

    async def use(tools, call):
        assert len(tools) == 8
        assert all(tool.description for tool in tools.values())
        mutating = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
        assert mutating == ["update_preference"]
        top_k = tools["retrieval_tool"].input_schema["properties"]["top_k"]
        assert (top_k["minimum"], top_k["maximum"], top_k["default"]) == (1, 10, 3)

        [jaws] = (await call("find_film", description=SHARK, limit=1))["results"]
        assert jaws["title"] == "Jaws"
        guessed = {"description": "men at sea", "guesses": [{"title": "Jaws", "chance": 0.9}]}
        [first, *_] = (await call("find_film", **guessed, limit=None, spoilers=None))["results"]
        assert first["title"] == "Jaws"
        assert await call("get_film", film_id=jaws["film_id"]) == finder.film(jaws["film_id"])
        passages = finder.retrieval_tool.invoke({"query": SHARK})
        assert await call("retrieval_tool", query=SHARK) == passages
        [match] = (await call("match_titles", titles=["Jurasic Park"]))["results"]
        assert match["film"]["title"] == "Jurassic Park"
        [best, *_] = (await call("get_similar_titles", title="Alien"))["results"]
        assert (await call("update_preference", title=best["film_id"], preference="seen"))[
            "changed"
        ]
        assert best not in (await call("get_similar_titles", title="Alien"))["results"]
        assert len((await call("get_recommendations", limit=4))["results"]) == 4
        assert len((await call("get_trending"))["results"]) == 3

        assert "No film has the id" in await call("get_film", film_id="nothing")
        assert "empty" in await call("find_film", description=" ")
        assert "no film called" in await call("get_similar_titles", title="Qzx Wvk")
        assert "top_k" in await call("retrieval_tool", query=SHARK, top_k=11)

    asyncio.run(session())
    assert len(finder.recommendations("ann").preferences()) == 1
    assert finder.recommendations().preferences() == []
