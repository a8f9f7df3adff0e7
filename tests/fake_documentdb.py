"""A stand-in for Azure DocumentDB: MongoDB's wire protocol, with its own rules for vectors."""

import operator
import socketserver
import struct
import threading
from collections import defaultdict
from contextlib import suppress

import bson
import numpy as np
from pymongo import MongoClient

_REPLY, _QUERY, _MESSAGE = 1, 2004, 2013
_GREETINGS = ("hello", "ismaster", "endsessions")
_RANGES = {
    "vector-ivf": {"numLists": (1, 32768)},
    "vector-hnsw": {"m": (2, 100), "efConstruction": (4, 1000)},
    "vector-diskann": {"maxDegree": (20, 2048), "lBuild": (10, 500)},
}
_QUERY_OPTIONS = {"vector-ivf": "nProbes", "vector-hnsw": "efSearch", "vector-diskann": "lSearch"}
_TESTS = {
    "$ne": operator.ne,
    "$gte": lambda value, least: value is not None and value >= least,
    "$lte": lambda value, most: value is not None and value <= most,
    "$in": lambda value, some: bool({*(value if isinstance(value, list) else [value])} & {*some}),
}


class Refused(Exception):
    pass


def require(holds, code=2):
    if not holds:
        raise Refused(code)


def matches(document, query):
    def holds(key, wanted):
        if key == "$and":
            return all(matches(document, each) for each in wanted)
        if isinstance(wanted, dict):
            return all(_TESTS[name](document.get(key), value) for name, value in wanted.items())
        return document.get(key) == wanted

    return all(holds(key, wanted) for key, wanted in query.items())


class FakeDocumentDb(socketserver.ThreadingTCPServer):
    """`fault(name, command)` may raise Refused, or OSError to drop the connection."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.documents, self.indexes, self.commands = defaultdict(dict), defaultdict(dict), []
        self.fault, self.is_small_tier = lambda name, command: None, False
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"mongodb://{self.address}/"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def answer(self, command):
        name = next(iter(command))
        self.commands.append(command)
        try:
            self.fault(name, command)
            if name.lower() in _GREETINGS:
                return {"ok": 1, "ismaster": True, "minWireVersion": 0, "maxWireVersion": 21}
            require(not name.startswith("sasl"), 18)
            result = getattr(self, f"_{name}")(command[name], command)
        except Refused as error:
            return {"ok": 0, "code": error.args[0], "errmsg": "refused hunter2"}
        if isinstance(result, list):
            return {"ok": 1, "cursor": {"id": bson.Int64(0), "ns": "db.any", "firstBatch": result}}
        return {"ok": 1, "n": 1, "nModified": 0}

    def _listCollections(self, _, command):
        return [{"name": name} for name, held in self.documents.items() if held]

    def _find(self, name, command):
        return [d for d in self.documents[name].values() if matches(d, command["filter"])][:1]

    def _update(self, name, command):
        self.documents[name] |= {u["q"]["_id"]: u["u"] | u["q"] for u in command["updates"]}

    def _delete(self, name, command):
        held, [asked] = self.documents[name].items(), command["deletes"]
        self.documents[name] = {key: each for key, each in held if not matches(each, asked["q"])}

    def _drop(self, name, _):
        del self.documents[name], self.indexes[name]

    def _listIndexes(self, name, _):
        return [*self.indexes[name].values()]

    def _dropIndexes(self, name, command):
        del self.indexes[name][command["index"]]

    def _createIndexes(self, name, command):
        for index in command["indexes"]:
            if options := index.get("cosmosSearchOptions"):
                ranges = _RANGES[options["kind"]]
                require(options.keys() == {"kind", "dimensions", "similarity", *ranges})
                require(all(low <= options[key] <= high for key, (low, high) in ranges.items()))
                require(
                    options["dimensions"] <= 2000 and [*index["key"].values()] == ["cosmosSearch"]
                )
                require(options["kind"] == "vector-ivf" or not self.is_small_tier, 115)
            self.indexes[name][index["name"]] = index

    def _aggregate(self, name, command):
        first, held = command["pipeline"][0], self.documents[name].values()
        if "$match" in first:
            return [{"n": sum(matches(each, first["$match"]) for each in held)}]
        require(first["$search"].keys() == {"cosmosSearch"})
        search = first["$search"]["cosmosSearch"]
        by_field = {field: each for each in self.indexes[name].values() for field in each["key"]}
        path, limits = search["path"], search.get("filter", {"$and": []})
        require({path, *(key for each in limits["$and"] for key in each)} <= by_field.keys())
        built = by_field[path]["cosmosSearchOptions"]
        option = _QUERY_OPTIONS[built["kind"]]
        require(search.keys() <= {"path", "vector", "k", "filter", option})
        least = search["k"] if option == "lSearch" else 1
        require(least <= search[option] <= built.get("numLists", 1000))
        require(len(search["vector"]) == built["dimensions"])
        found = [each for each in held if path in each and matches(each, limits)]
        vectors = np.array([each[path] for each in found]).reshape(-1, built["dimensions"])
        far = {
            "L2": np.linalg.norm(vectors - search["vector"], axis=1),
            "IP": -vectors @ search["vector"],
            "COS": -vectors @ search["vector"] / np.linalg.norm(vectors, axis=1),
        }[built["similarity"]]
        return [{"_id": found[at]["_id"]} for at in np.argsort(far)[: search["k"]]]


class BeforeMongoDb(FakeDocumentDb):
    """A real MongoDB keeps the data and answers all but the two vector commands."""

    def __init__(self, url):
        super().__init__()
        self._real = MongoClient(url)

    def close(self):
        super().close()
        for name in {*self._real.list_database_names()} - {"admin", "config", "local"}:
            self._real.drop_database(name)
        self._real.close()

    def answer(self, command):
        name, database = next(iter(command)), self._real[command.get("$db", "admin")]
        if name.lower() in _GREETINGS:
            return super().answer(command)
        if search := command.get("pipeline", [{}])[0].get("$search"):
            found = database[command[name]].find(search["cosmosSearch"].get("filter"))
            self.documents[command[name]] = {each["_id"]: each for each in found}
            return super().answer(command)
        if name == "createIndexes":
            if not (reply := super().answer(command))["ok"]:
                return reply
            command = command | {"indexes": [*map(_ordinary, command["indexes"])]}
        plain = {key: value for key, value in command.items() if key[0] != "$"}
        return database.command(plain, check=False)


def _ordinary(index):
    """For a vector index, one of the same name on a field that no document has."""
    if "cosmosSearchOptions" not in index:
        return index
    return {"name": index["name"], "key": {f"no_{index['name']}": 1}}


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while header := self.rfile.read(16):
                length, number, _, kind = struct.unpack("<4i", header)
                body = self.rfile.read(length - 16)
                if kind == _QUERY:
                    command = bson.decode_all(body[body.index(0, 4) + 9 :])[0]
                    kind, opening = _REPLY, struct.pack("<iqii", 0, 0, 0, 1)
                else:
                    command, kind, opening = _command_of(body[4:]), _MESSAGE, bytes(5)
                reply = opening + bson.encode(self.server.answer(command))
                self.wfile.write(struct.pack("<4i", len(reply) + 16, 0, number, kind) + reply)


def _command_of(sections):
    command = {}
    while sections:
        size = int.from_bytes(sections[1:5], "little")
        if sections[0] == 0:
            command = bson.decode(sections[1 : size + 1]) | command
        else:
            name, _, documents = sections[5 : size + 1].partition(b"\0")
            command[name.decode()] = bson.decode_all(documents)
        sections = sections[size + 1 :]
    return command
