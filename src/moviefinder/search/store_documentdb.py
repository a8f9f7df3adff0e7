"""Dense vectors in Azure DocumentDB, and sparse ones in Qdrant Edge.

Each generation keeps its vectors under a field of its own, with an index on that field. So one
collection holds the index in use beside one that is being built, and neither finds the other's.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pymongo import MongoClient, ReplaceOne, errors
from pymongo.auth_oidc import OIDCCallback, OIDCCallbackContext, OIDCCallbackResult

from moviefinder.errors import CatalogError
from moviefinder.infra.metrics import UPSTREAM_ERRORS
from moviefinder.search.places import ClusterPart
from moviefinder.search.store import PAYLOAD_KINDS, DenseUnavailable, Filters, Point, Vectors
from moviefinder.search.store_edge import EdgeStore
from moviefinder.settings import Settings
from moviefinder.settings.sections import DocumentDbSettings

Json = dict[str, Any]

_SCOPE = "https://ossrdbms-aad.database.windows.net/.default"
_MARK = {"_id": "moviefinder", "format": 1}
_DOCUMENTS_A_REQUEST, _WIDEST_SEARCH = 500, 1000
_REFUSED = (13, 18)  # Unauthorized, AuthenticationFailed
_NO_VECTOR = np.ones(1, np.float32)


class DocumentDbStore:
    def __init__(self, settings: Settings, folder: Path, part: ClusterPart) -> None:
        self._settings, self._part = settings.documentdb, part
        local = settings.qdrant.model_copy(update={"index": "exact", "quantization": "none"})
        self._sparse = EdgeStore(local, folder)
        self._path = f"vector_{part.generation.removeprefix('gen-')}"
        self._client: MongoClient[Json] = _connect(self._settings)
        self._dimensions, self._outage = 0, (0.0, "")

    def create(self, dimensions: int) -> None:
        self._dimensions, name = dimensions, self._part.collection
        with self._translated():
            exists = name in self._films.database.list_collection_names()
            if exists and not self._films.find_one({"_id": _MARK["_id"]}):
                raise CatalogError(
                    f"DocumentDB already has a collection {self._part.database}.{name}, which "
                    "moviefinder did not create. Name another in MONGO_DB_COLLECTION."
                )
            self._films.replace_one({"_id": _MARK["_id"]}, _MARK, upsert=True)
            for field in (*PAYLOAD_KINDS, "generation"):  # A filter needs an ordinary index.
                self._films.create_index(field)
        self._sparse.create(len(_NO_VECTOR))

    def upsert(self, points: Sequence[Point]) -> None:
        for start in range(0, len(points), _DOCUMENTS_A_REQUEST):
            writes = []
            for row, vectors, payload in points[start : start + _DOCUMENTS_A_REQUEST]:
                own = {"generation": self._part.generation, self._path: vectors.dense.tolist()}
                writes.append(ReplaceOne({"_id": self._id(row)}, payload | own, upsert=True))
            with self._translated():
                self._films.bulk_write(writes, ordered=False)
        bare = (each._replace(vectors=each.vectors._replace(dense=_NO_VECTOR)) for each in points)
        self._sparse.upsert([*bare])

    def delete(self, rows: Sequence[int]) -> None:
        with self._translated():
            self._films.delete_many({"_id": {"$in": [*map(self._id, rows)]}})
        self._sparse.delete(rows)

    def finish(self, optimise: bool) -> None:
        """A new index is made last, as IVF draws its lists from the vectors that it finds."""
        self._sparse.finish(optimise)
        if not self._dimensions:
            return
        own = self._settings
        options = {
            "ivf": {"numLists": int(self._part.lists)},
            "hnsw": {"m": own.m, "efConstruction": own.ef_construction},
            "diskann": {"maxDegree": own.max_degree, "lBuild": own.l_build},
        }[self._part.kind]
        shape = {"dimensions": self._dimensions, "similarity": own.similarity}
        index = {"name": self._path, "key": {self._path: "cosmosSearch"}}
        index["cosmosSearchOptions"] = {"kind": f"vector-{self._part.kind}", **shape, **options}
        # Building takes minutes, so it has a client of its own that waits for as long.
        with self._translated(is_indexing=True), _connect(own, is_patient=True) as client:
            client[self._part.database].command("createIndexes", self._films.name, indexes=[index])

    def search(self, query: Vectors, limit: int, filters: Filters) -> tuple[list[int], list[int]]:
        dense = self._nearest(query.dense.tolist(), limit, filters) if len(query.dense) else []
        return dense, self._sparse.search(query._replace(dense=_NO_VECTOR[:0]), limit, filters)[1]

    def count(self) -> int:
        with self._translated():
            there = self._films.count_documents({"generation": self._part.generation})
        return min(there, self._sparse.count())

    def destroy(self) -> None:
        """The collection goes too, once it holds nothing but its mark."""
        with self._translated():
            if not self._films.find_one({"_id": _MARK["_id"]}):
                return
            if self._path in self._films.index_information():
                self._films.drop_index(self._path)
            self._films.delete_many({"generation": self._part.generation})
            if not self._films.find_one({"_id": {"$ne": _MARK["_id"]}}):
                self._films.drop()

    def close(self) -> None:
        self._client.close()
        self._sparse.close()

    @cached_property
    def _films(self) -> Any:
        return self._client[self._part.database][self._part.collection]

    def _id(self, row: int) -> str:
        return f"{self._part.generation}:{row}"

    def _nearest(self, vector: list[float], limit: int, filters: Filters) -> list[int]:
        """The cluster gives the nearest first, so it matters not that L2's scores run upward."""
        if time.monotonic() < self._outage[0]:
            raise DenseUnavailable(self._outage[1])
        own, lists, count = self._settings, int(self._part.lists), min(limit, _WIDEST_SEARCH)
        search: Json = {"path": self._path, "vector": vector, "k": count} | {
            "ivf": {"nProbes": min(own.n_probes or -(-lists // 5), lists)},
            "hnsw": {"efSearch": max(own.ef_search, count)},
            "diskann": {"lSearch": max(own.l_search, count)},
        }[self._part.kind]
        limits: list[Json] = [{key: {"$in": [value]}} for key, value in filters.keywords.items()]
        if filters.has_years:
            limits += [{"year": {"$gte": filters.year_from or 1}}]
            limits += [{"year": {"$lte": filters.year_to or 9999}}]
        search |= {"filter": {"$and": limits}} if limits else {}
        try:
            with self._translated():
                stages = [{"$search": {"cosmosSearch": search}}, {"$project": {"_id": 1}}]
                found = self._films.aggregate(stages, batchSize=count)
                return [int(each["_id"].rpartition(":")[2]) for each in found]
        except CatalogError as error:
            self._outage = (time.monotonic() + own.retry_after, str(error))
            raise DenseUnavailable(str(error)) from None

    @contextmanager
    def _translated(self, is_indexing: bool = False) -> Iterator[None]:
        try:
            yield
        except errors.PyMongoError as error:
            UPSTREAM_ERRORS.labels("documentdb").inc()
            code, kind = getattr(error, "code", None), self._part.kind
            if code in _REFUSED:
                problem = (
                    "refused the sign-in. Check the user and password in MONGO_CONNECTION_STRING, "
                    "or that your Entra identity is registered on the cluster"
                )
            elif not isinstance(error, errors.OperationFailure):
                problem = (
                    "cannot be reached. Check MONGO_CONNECTION_STRING or MONGO_CLUSTER_NAME, and "
                    "that the cluster's firewall lets this address in"
                )
            elif is_indexing and kind != "ivf":
                problem = (
                    f"refused the {kind} index (code {code}), which needs tier M30 or above. "
                    "Scale the cluster up, or set VECTOR_INDEX_ALGORITHM=ivf"
                )
            else:
                problem = (
                    f"refused a command (code {code}). Check that it is DocumentDB, as plain "
                    "MongoDB has no such vector search, and run `moviefinder setup`"
                )
            # The driver's own words can quote the address, which can hold a password.
            raise CatalogError(f"Azure DocumentDB {problem}.") from None


class _Entra(OIDCCallback):
    def __init__(self) -> None:
        try:
            from azure.identity import DefaultAzureCredential
        except ImportError:
            raise CatalogError(
                "Signing in to DocumentDB through Entra needs the azure extra. Install moviefinder "
                "with it, or set MONGO_CONNECTION_STRING."
            ) from None
        self._credential = DefaultAzureCredential()

    def fetch(self, context: OIDCCallbackContext) -> OIDCCallbackResult:
        from azure.core.exceptions import AzureError

        try:
            return OIDCCallbackResult(access_token=self._credential.get_token(_SCOPE).token)
        except AzureError:
            raise CatalogError(
                "Signing in to DocumentDB through Entra failed. Run `az login`, or set "
                "MONGO_CONNECTION_STRING."
            ) from None


def _connect(settings: DocumentDbSettings, is_patient: bool = False) -> MongoClient[Json]:
    """No call is made yet, so an index opens while its cluster is down."""
    wait = round(1000 * settings.timeout)
    options: Json = {"serverSelectionTimeoutMS": wait, "connectTimeoutMS": wait, "connect": False}
    options |= {"socketTimeoutMS": None if is_patient else wait, "retryWrites": False}
    if settings.connection_string and not settings.passwordless:
        address = settings.connection_string.get_secret_value()
    elif settings.cluster_name:
        address = f"mongodb+srv://{settings.cluster_name}.global.mongocluster.cosmos.azure.com/"
        options |= {"tls": True, "authMechanism": "MONGODB-OIDC"}
        options["authMechanismProperties"] = {"OIDC_CALLBACK": _Entra()}
    else:
        needed = "MONGO_CLUSTER_NAME" if settings.passwordless else "MONGO_CONNECTION_STRING"
        raise CatalogError(
            f"The index is to be in DocumentDB, but no cluster is named. Set {needed}, or set "
            "documentdb.enabled to false and run `moviefinder setup`."
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # They can quote parts of the address.
            return MongoClient(address, **options)
    except (errors.PyMongoError, ValueError):
        raise CatalogError(
            "MONGO_CONNECTION_STRING is no address of DocumentDB. Copy it from the Azure portal, "
            "and percent-encode any @, : or / in the password."
        ) from None
