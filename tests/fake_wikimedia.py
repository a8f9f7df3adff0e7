"""A handler for `Loopback` that answers as Wikipedia, Wikidata and its query service do.

wiki = FakeWikimedia()
wiki.add_film(1001, "Some Film (2024 film)", 2024, plot="...", directors=["Some Director"])
settings = Settings(wikimedia=wiki.settings(serve(wiki)))
"""

import re
import threading
from itertools import count
from urllib.parse import parse_qsl, quote

from loopback import Response

CONTACT = "operator@example.org"
_ENTITY = "http://www.wikidata.org/entity/"


def statement(value, rank="normal"):
    """A claim of the value; None is Wikidata's "unknown value"."""
    snak = {"snaktype": "somevalue"} if value is None else {"snaktype": "value"}
    snak |= {} if value is None else {"datavalue": {"value": value}}
    return {"mainsnak": snak, "type": "statement", "rank": rank}


def date(text, precision=11):
    return {"time": f"+{text}T00:00:00Z", "timezone": 0, "precision": precision}


def lagged(seconds=0):
    body = {"error": {"code": "maxlag", "info": "Waiting for a database: 7 seconds lagged."}}
    return Response(body, headers={"Retry-After": seconds, "X-Database-Lag": 7})


def parameters(request):
    return request.query | dict(parse_qsl(request.body.decode()))


class FakeWikimedia:
    """`fault(request)` may return a reply to send instead."""

    def __init__(self):
        self.pages = {}
        self.items = {"Q11424": {"id": "Q11424", "lastrevid": 1, "labels": _labels("film")}}
        self.redirects = {}
        self.texts_per_reply = 50  # Any more are put off to a continuation.
        self.fault = lambda request: None
        self._ids, self._revisions, self._named = count(9_000_000), count(100), {}
        self._lock = threading.Lock()

    @staticmethod
    def settings(server, **more):
        """The `wikimedia` section that points at the server."""
        urls = {
            f"{name}_url": f"{server.url}/{name}" for name in ("wikipedia", "wikidata", "sparql")
        }
        return {"contact": CONTACT, "requests_per_minute": 600_000, **urls, **more}

    def add_film(self, page_id, article, year, *, plot="", text=None, month=6, **facts):
        """An article with its item, which is returned.

        The facts are directors, cast, genres, aliases, imdb_id, tmdb_id, minutes and sitelinks.
        """
        title = article.split(" (")[0]
        if text is None:
            text = f"{{{{Infobox film|name={title}}}}}\n'''''{title}''''' is a {year} film.\n"
            text += f"== Plot ==\n{plot}\n" * bool(plot) + "== Reception ==\nCritics shrugged."
        item = self.add_page(page_id, article, text)
        linked = {"P57": "directors", "P161": "cast", "P136": "genres"}
        values = {p: [self.link(name) for name in facts.get(f, ())] for p, f in linked.items()} | {
            "P31": [{"id": "Q11424"}],
            "P577": [date(f"{year}-{month:02}-15")],
            "P495": [{"id": "Q142"}],
            "P364": [self.link("Breton")],
            "P2047": [{"amount": f"+{facts.get('minutes', 97)}", "unit": f"{_ENTITY}Q7727"}],
            "P345": [facts["imdb_id"]] if "imdb_id" in facts else [],
            "P4947": [str(facts["tmdb_id"])] if "tmdb_id" in facts else [],
        }
        item["claims"] = {p: list(map(statement, v)) for p, v in values.items() if v}
        item["aliases"] = {"en": [{"language": "en", "value": a} for a in facts.get("aliases", ())]}
        for number in range(1, facts.get("sitelinks", 1)):
            item["sitelinks"][f"x{number}wiki"] = {"site": f"x{number}wiki", "title": title}
        return item

    def add_page(self, page_id, article, text):
        """An article with an item that claims nothing."""
        item_id = f"Q{next(self._ids)}"
        self.pages[page_id] = {"title": article, "item": item_id}
        self.edit(page_id, text)
        self.items[item_id] = {
            "id": item_id,
            "lastrevid": next(self._revisions),
            "labels": _labels(article.split(" (")[0]),
            "claims": {},
            "sitelinks": {"enwiki": {"site": "enwiki", "title": article, "badges": []}},
        }
        return self.items[item_id]

    def edit(self, page_id, text):
        self.pages[page_id] |= {"text": text, "revision": next(self._revisions)}

    def link(self, name):
        """A link to the item of this name. Like many real names, it has only a "mul" label."""
        if name not in self._named:
            self._named[name] = item_id = f"Q{next(self._ids)}"
            self.items[item_id] = {"id": item_id, "lastrevid": 1, "labels": _labels(name, "mul")}
        return {"entity-type": "item", "id": self._named[name]}

    def __call__(self, request):
        if (reply := self.fault(request)) is not None:
            return reply
        if CONTACT not in request.headers.get("user-agent", ""):
            return Response(b"Please set a user-agent.", 403)
        query = parameters(request)
        if any(query.get(name, "").count("|") >= 50 for name in ("ids", "titles", "pageids")):
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        answer = {"/wikipedia": self._query, "/wikidata": self._entities, "/sparql": self._sparql}
        with self._lock:
            return answer[request.path](query) if request.path in answer else Response(status=404)

    def _sparql(self, query):
        start, end = re.findall(r'"(\d{4}-\d\d-\d\d)T', query["query"])
        rows = []
        for item in self.items.values():
            dates = [s["mainsnak"]["datavalue"] for s in item.get("claims", {}).get("P577", ())]
            if any(start <= value["value"]["time"][1:11] < end for value in dates):
                path = quote(item["sitelinks"]["enwiki"]["title"].replace(" ", "_"))
                uris = {
                    "film": _ENTITY + item["id"],
                    "article": f"https://en.wikipedia.org/wiki/{path}",
                }
                rows.append({name: {"type": "uri", "value": uri} for name, uri in uris.items()})
        return {"head": {"vars": ["film", "article"]}, "results": {"bindings": rows}}

    def _entities(self, query):
        entities, props = {}, query["props"].split("|")
        by_title = {
            item["sitelinks"]["enwiki"]["title"]: item
            for item in self.items.values()
            if "sitelinks" in item
        }
        for number, name in enumerate((query.get("ids") or query["titles"]).split("|"), 1):
            if not (item := self.items.get(name) if "ids" in query else by_title.get(name)):
                entities[name if "ids" in query else str(-number)] = {"missing": ""}
                continue
            shown = ("id", *props, *["lastrevid"] * ("info" in props))
            entities[item["id"]] = {key: item[key] for key in shown if key in item}
        return {"entities": entities, "success": 1}

    def _query(self, query):
        moves, pages = {"normalized": [], "redirects": []}, []
        ids = [int(number) for number in query.get("pageids", "").split("|") if number]
        by_title = {page["title"]: page_id for page_id, page in self.pages.items()}
        for title in filter(None, query.get("titles", "").split("|")):
            if (normal := title[0].upper() + title[1:].replace("_", " ")) != title:
                moves["normalized"].append({"from": title, "to": normal})
            if "redirects" in query and normal in self.redirects:
                moves["redirects"].append({"from": normal, "to": self.redirects[normal]})
                normal = self.redirects[normal]
            if normal in by_title:
                ids.append(by_title[normal])
            else:
                pages.append({"ns": 0, "title": normal, "missing": True})
        first = int(query.get("rvcontinue", 0))
        end = first + self.texts_per_reply
        ids, props = list(dict.fromkeys(ids)), query["prop"].split("|")
        pages += [self._page(n, props, first <= place < end) for place, n in enumerate(ids)]
        reply = {
            "query": {kind: found for kind, found in moves.items() if found} | {"pages": pages}
        }
        if "revisions" in props and end < len(ids):
            return reply | {"continue": {"rvcontinue": str(end), "continue": "||"}}
        return reply | {"batchcomplete": True}

    def _page(self, page_id, props, with_text):
        if page_id not in self.pages:
            return {"pageid": page_id, "missing": True}
        page = self.pages[page_id]
        shown = {"pageid": page_id, "ns": 0, "title": page["title"]}
        if "info" in props:
            shown["lastrevid"] = page["revision"]
            shown |= {"redirect": True} if page["text"].startswith("#REDIRECT") else {}
        if "pageprops" in props and page["item"]:
            shown["pageprops"] = {"wikibase_item": page["item"]}
        if "revisions" in props and with_text:
            slot = {"contentmodel": "wikitext", "content": page["text"]}
            shown["revisions"] = [{"revid": page["revision"], "slots": {"main": slot}}]
        return shown


def _labels(name, language="en"):
    return {language: {"language": language, "value": name}}
