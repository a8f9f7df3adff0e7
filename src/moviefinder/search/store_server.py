"""A collection on a Qdrant server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self
from urllib.parse import urlsplit

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from moviefinder.errors import CatalogError
from moviefinder.infra.metrics import UPSTREAM_ERRORS
from moviefinder.search.store import PAYLOAD_KINDS, Filters, Point, Vectors
from moviefinder.settings.sections import QdrantSettings

_POINTS_A_REQUEST = 250


class ServerStore:
    def __init__(self, client: QdrantClient, settings: QdrantSettings, collection: str) -> None:
        self._client, self._settings, self._collection = client, settings, collection

    @classmethod
    def connect(cls, settings: QdrantSettings, collection: str) -> Self:
        key = settings.api_key.get_secret_value() if settings.api_key else None
        client = QdrantClient(
            settings.url, api_key=key, timeout=settings.timeout, check_compatibility=False
        )
        return cls(client, settings, collection)

    def create(self, dimensions: int) -> None:
        settings = self._settings
        dense = models.VectorParams(
            size=dimensions, distance=models.Distance(settings.metric.title())
        )
        int8 = models.ScalarQuantizationConfig(type=models.ScalarType.INT8)
        with self._translated():
            self._client.create_collection(
                self._collection,
                vectors_config={"dense": dense},
                sparse_vectors_config={"sparse": models.SparseVectorParams()},
                hnsw_config=models.HnswConfigDiff(
                    m=settings.m if settings.index == "hnsw" else 0,
                    ef_construct=settings.ef_construct,
                ),
                quantization_config=(
                    models.ScalarQuantization(scalar=int8)
                    if settings.quantization == "int8"
                    else None
                ),
                shard_number=settings.shards,
                replication_factor=settings.replicas,
            )
            for field, kind in PAYLOAD_KINDS.items():
                self._client.create_payload_index(
                    self._collection, field, models.PayloadSchemaType(kind)
                )

    def upsert(self, points: Sequence[Point]) -> None:
        for start in range(0, len(points), _POINTS_A_REQUEST):
            entries = [
                models.PointStruct(
                    id=row,
                    vector={"dense": vectors.dense.tolist(), "sparse": _sparse(vectors)},
                    payload=payload,
                )
                for row, vectors, payload in points[start : start + _POINTS_A_REQUEST]
            ]
            with self._translated():
                self._client.upsert(self._collection, entries)

    def delete(self, rows: Sequence[int]) -> None:
        with self._translated():
            self._client.delete(self._collection, models.PointIdsList(points=list(rows)))

    def finish(self, optimise: bool) -> None:
        """Each write has been waited for, and a server optimises by itself."""

    def search(self, query: Vectors, limit: int, filters: Filters) -> tuple[list[int], list[int]]:
        parameters = models.SearchParams(
            hnsw_ef=max(self._settings.ef_search, limit),
            quantization=models.QuantizationSearchParams(rescore=False),
        )
        requests = [
            models.QueryRequest(
                query=vector, using=name, limit=limit, filter=_filter(filters), params=parameters
            )
            for name, vector in (("dense", query.dense.tolist()), ("sparse", _sparse(query)))
            if vector != []
        ]
        with self._translated():
            replies = self._client.query_batch_points(self._collection, requests)
        *dense, sparse = ([int(point.id) for point in reply.points] for reply in replies)
        return next(iter(dense), []), sparse

    def count(self) -> int:
        with self._translated():
            return self._client.count(self._collection).count

    def destroy(self) -> None:
        with self._translated():
            self._client.delete_collection(self._collection)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (ApiException, QdrantException, ValueError, AssertionError) as error:
            UPSTREAM_ERRORS.labels("qdrant").inc()
            status = error.status_code if isinstance(error, UnexpectedResponse) else None
            address = urlsplit(self._settings.url or "")
            if status in (401, 403):
                problem = "refused the key. Check QDRANT_API_KEY"
            elif status == 404:
                problem = f"has no collection {self._collection}. Run `moviefinder setup`"
            else:
                cause = f"HTTP {status}" if status else "no answer"
                problem = f"failed ({cause}). Check QDRANT_URL and that the server is running"
                if not status and not address.port:
                    problem += ". With no port in the address 6333 is used; behind a proxy add :443"
            # The cause is dropped because a server's reply may quote the key.
            raise CatalogError(f"The Qdrant server {address.hostname} {problem}.") from None


def _sparse(vectors: Vectors) -> models.SparseVector:
    return models.SparseVector(indices=vectors.terms.tolist(), values=vectors.values.tolist())


def _filter(filters: Filters) -> models.Filter | None:
    conditions = [
        models.FieldCondition(key=key, match=models.MatchValue(value=value))
        for key, value in filters.keywords.items()
    ]
    if filters.has_years:
        years = models.Range(gte=filters.year_from, lte=filters.year_to)
        conditions.append(models.FieldCondition(key="year", range=years))
    return models.Filter(must=[*conditions]) if conditions else None
