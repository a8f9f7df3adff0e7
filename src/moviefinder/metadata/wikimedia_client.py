"""Requests to Wikipedia, Wikidata and its query service, within Wikimedia's rules."""

import asyncio
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from aiolimiter import AsyncLimiter

from moviefinder.errors import ServiceError
from moviefinder.infra.http import retry_after
from moviefinder.infra.progress import Progress
from moviefinder.language.text import printable, shorten
from moviefinder.metadata.remote import Remote, UnavailableError
from moviefinder.settings.sections import WikimediaSettings

T = TypeVar("T")
Json = dict[str, Any]

# Wikimedia's rules.
BATCH = 50
_CONCURRENCY = 3
_MAX_LAG = 5
_FIRST_BACKOFF = 5.0

_MAX_BACKOFF = 60.0
_BURST = 10
_LONGEST_GET = 6000
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class QueryTimeoutError(ServiceError):
    """The query service gave up, so only a smaller query can succeed."""


class Pages(NamedTuple):
    """The pages that exist, by the id or title asked for, after redirects."""

    by_id: dict[int, Json]
    by_title: dict[str, Json]


class WikimediaClient(Remote):
    """Given `progress`, it serves a batch job: it yields to lag, waits and retries."""

    def __init__(self, settings: WikimediaSettings, progress: Progress | None = None) -> None:
        headers = {"User-Agent": f"moviefinder/{_version()} ({settings.contact})"}
        name = "Wikimedia" if progress else "Wikidata"
        timeout = settings.refresh_timeout if progress else settings.deadline
        super().__init__(name, settings.wikidata_url, headers, timeout, settings.retry_after)
        self._settings, self._progress = settings, progress
        # A bucket of a whole minute would let twice the limit through in the first one.
        burst = min(_BURST, settings.requests_per_minute)
        self._limiter = AsyncLimiter(burst, 60 * burst / settings.requests_per_minute)
        self._slots = asyncio.Semaphore(_CONCURRENCY)

    @property
    def takes_hints(self) -> bool:
        """Whether the query service is Wikidata's own, which may still be Blazegraph."""
        return "query.wikidata.org" in self._settings.sparql_url

    async def entities(self, props: str, ids: Iterable[str]) -> dict[str, Json]:
        """Wikidata's items by id."""
        return await self._entities(props, "ids", ids)

    async def entities_of_articles(self, props: str, titles: Iterable[str]) -> dict[str, Json]:
        """Wikidata's items by the title of their English article."""
        site = {"sites": "enwiki", "sitefilter": "enwiki"}
        found = await self._entities(f"{props}|sitelinks", "titles", _askable(titles), **site)
        links = ((item.get("sitelinks") or {}, item) for item in found.values())
        return {link["enwiki"]["title"]: item for link, item in links if "enwiki" in link}

    async def pages(
        self, query: Mapping[str, str], ids: Iterable[int] = (), titles: Iterable[str] = ()
    ) -> Pages:
        """Wikipedia's pages. One asked for by id is given as it is, even if it is a redirect."""
        found = Pages({}, {})
        for batch in batches(list(dict.fromkeys(map(str, ids)))):
            pages, _ = await self._continued({**query, "pageids": "|".join(batch)})
            found.by_id.update(pages)
        for batch in batches(_askable(titles)):
            asked = {**query, "titles": "|".join(batch), "redirects": "1"}
            pages, moves = await self._continued(asked)
            named = {page["title"]: page for page in pages.values()}
            for title in batch:
                if page := named.get(_follow(title, moves)):
                    found.by_title[title] = page
        return found

    async def sparql(self, query: str) -> list[dict[str, str]]:
        """The result's rows, without their unbound variables."""
        reply = await self._call(self._settings.sparql_url, {"query": query}, is_sparql=True)
        rows = reply["results"]["bindings"]
        return [{name: cell["value"] for name, cell in row.items()} for row in rows]

    async def _entities(
        self, props: str, by: str, names: Iterable[str], **more: str
    ) -> dict[str, Json]:
        # Many names exist only under "mul", the label for all languages.
        query = {"action": "wbgetentities", "props": props, "languages": "en|mul", **more}
        replies = await asyncio.gather(
            *(
                self._action(self._settings.wikidata_url, {**query, by: "|".join(batch)})
                for batch in batches(list(dict.fromkeys(names)))
            )
        )
        return {
            item.get("redirects", {}).get("from", key): item
            for reply in replies
            for key, item in (reply["entities"] or {}).items()
            if "missing" not in item
        }

    async def _continued(self, query: Mapping[str, str]) -> tuple[dict[int, Json], dict[str, str]]:
        pages: dict[int, Json] = {}
        moves: dict[str, str] = {}
        position: Json = {}
        while True:
            asked = {"action": "query", "formatversion": "2", **query, **position}
            reply = await self._action(self._settings.wikipedia_url, asked)
            part = reply["query"]
            for move in (*part.get("normalized", ()), *part.get("redirects", ())):
                if "tofragment" not in move:  # A section is not the page that was asked for.
                    moves[move["from"]] = move["to"]
            listed = part.get("pages", ())
            for page in listed.values() if isinstance(listed, dict) else listed:
                if "missing" not in page and "invalid" not in page:
                    pages.setdefault(page["pageid"], {}).update(page)
            if "continue" not in reply:
                return pages, moves
            if reply["continue"] == position:
                raise self.unreadable()
            position = reply["continue"]

    async def _action(self, url: str, query: Json) -> Json:
        lag = {"maxlag": _MAX_LAG} if self._progress else {}
        return await self._call(url, {**query, **lag, "format": "json"})

    async def _call(self, url: str, query: Json, is_sparql: bool = False) -> Json:
        attempt = 0
        # The slot is kept through a wait, so that no other request takes its place.
        async with self._slots:
            while True:
                await self._limiter.acquire()
                try:
                    return await self._once(url, query, is_sparql)
                except _TryLater as failure:
                    if not self._progress or attempt == self._settings.refresh_retries:
                        self.leave_alone(str(failure), failure.wait)
                        raise
                    wait = max(failure.wait, min(_FIRST_BACKOFF * 2**attempt, _MAX_BACKOFF))
                    self._progress.warn(f"{failure} Trying again in {wait:.0f} s.")
                await asyncio.sleep(wait)
                attempt += 1

    async def _once(self, url: str, query: Json, is_sparql: bool) -> Json:
        headers = {"Accept": "application/sparql-results+json"} if is_sparql else {}
        try:
            if len(urlencode(query)) > _LONGEST_GET:
                response = await self.send("POST", url, data=query, headers=headers)
            else:
                response = await self.send("GET", url, params=query, headers=headers)
        except UnavailableError as error:
            raise _TryLater(str(error)) from None
        status = response.status_code
        reply = _json_object(response.content)
        # A query that runs out of time in mid reply comes as a 200 with its JSON cut off.
        is_cut = status == 200 and reply is None and response.content.lstrip().startswith(b"{")
        if is_sparql and (
            is_cut or status == 504 or (status != 200 and _says_timeout(response.text))
        ):
            raise QueryTimeoutError("Wikidata's query service ran out of time.")
        if status == 429 or status >= 500:
            raise _TryLater(f"{self.name} answered with HTTP {status}.", retry_after(response))
        if status != 200:
            suspects = "wikimedia.sparql_url" if is_sparql else "the wikimedia URLs"
            raise UnavailableError(
                f"{self.name} refused a request with HTTP {status}. "
                f"Check wikimedia.contact and {suspects}."
            )
        if reply is None:
            raise _TryLater(str(self.unreadable()))
        if "error" in reply:
            code = shorten(printable(str(reply["error"].get("code"))), 80)
            # The query service's lag can last for hours, and reads do not add to it.
            if "maxlag" in query and reply["error"].get("type") == "wikibase-queryservice":
                await self._limiter.acquire()
                plain = {name: value for name, value in query.items() if name != "maxlag"}
                return await self._once(url, plain, is_sparql)
            if code.startswith(_PASSING_ERRORS):
                raise _TryLater(f"{self.name} is busy ({code}).", retry_after(response))
            raise ServiceError(f"{self.name} refused a request ({code}).")
        return reply


class _TryLater(UnavailableError):
    def __init__(self, problem: str, wait: float = 0.0) -> None:
        super().__init__(problem)
        self.wait = wait


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def _askable(titles: Iterable[str]) -> list[str]:
    return [title for title in dict.fromkeys(titles) if title and "|" not in title]


def _follow(title: str, moves: Mapping[str, str]) -> str:
    for _ in moves:  # Bounded, since redirects can form a circle.
        title = moves.get(title, title)
    return title


def _says_timeout(text: str) -> bool:
    return "TimeoutException" in text or "timed out" in text


def _json_object(body: bytes) -> Json | None:
    try:
        value = json.loads(body)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _version() -> str:
    try:
        return version("moviefinder")
    except PackageNotFoundError:
        return "0"
