"""Qdrant's own engine, in process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import qdrant_edge as edge

from moviefinder.errors import CatalogError
from moviefinder.search.store import PAYLOAD_KINDS, Filters, Point, Vectors, shard_lock
from moviefinder.settings.sections import QdrantSettings

# A segment is held in memory until it is optimised, so a large catalogue is written in several.
_POINTS_A_SEGMENT = 125_000


class EdgeStore:
    """Has no write-ahead log, whose lock would keep other processes from reading."""

    def __init__(self, settings: QdrantSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._opened: edge.EdgeShard | None = None
        self._lock, self._unoptimised = threading.Lock(), 0

    def create(self, dimensions: int) -> None:
        settings = self._settings
        graph = edge.HnswIndexConfig(
            settings.m if settings.index == "hnsw" else 0, settings.ef_construct, 10, payload_m=0
        )
        dense = edge.EdgeVectorParams(
            dimensions, getattr(edge.Distance, settings.metric.title()), on_disk=True
        )
        quantisation = edge.ScalarQuantizationConfig(edge.ScalarType.Int8)
        config = edge.EdgeConfig(
            vectors={"dense": dense},
            sparse_vectors={"sparse": edge.EdgeSparseVectorParams(on_disk=True)},
            hnsw_config=graph,
            quantization_config=quantisation if settings.quantization == "int8" else None,
            optimizers=edge.EdgeOptimizersConfig(
                default_segment_number=1,
                max_segment_size=round(1.5 * _POINTS_A_SEGMENT * dimensions * 4 / 1024),
                indexing_threshold=100,
            ),
            wal_enabled=False,
        )
        with self._translated():
            self._folder.mkdir(parents=True)
            self._opened = edge.EdgeShard.create(str(self._folder), config)
            for field, kind in PAYLOAD_KINDS.items():
                schema = getattr(edge.PayloadSchemaType, kind.title())
                self._opened.update(edge.UpdateOperation.create_field_index(field, schema))

    def upsert(self, points: Sequence[Point]) -> None:
        entries = [
            edge.Point(row, {"dense": vectors.dense.tolist(), "sparse": _sparse(vectors)}, payload)
            for row, vectors, payload in points
        ]
        with self._translated():
            self._shard.update(edge.UpdateOperation.upsert_points(entries))
        self._unoptimised += len(entries)
        if self._unoptimised >= _POINTS_A_SEGMENT:
            self.finish(optimise=True)
            self.close()  # It lets go of the pages that it has mapped.

    def delete(self, rows: Sequence[int]) -> None:
        with self._translated():
            self._shard.update(edge.UpdateOperation.delete_points(list(rows)))

    def finish(self, optimise: bool) -> None:
        with self._translated():
            if optimise:
                self._shard.optimize()
                self._unoptimised = 0
            self._shard.flush()

    def search(self, query: Vectors, limit: int, filters: Filters) -> tuple[list[int], list[int]]:
        # `exact` would pass over the quantised vectors; with no graph, a search is a full scan.
        parameters = edge.SearchParams(
            hnsw_ef=max(self._settings.ef_search, limit),
            quantization=edge.QuantizationSearchParams(rescore=False),
        )

        def rows(nearest: edge.Query) -> list[int]:
            request = edge.QueryRequest(
                limit, query=nearest, filter=_filter(filters), params=parameters
            )
            return [int(point.id) for point in self._shard.query(request)]

        vector = query.dense.tolist()
        with self._translated():
            dense = rows(edge.Query.Nearest(vector, "dense")) if vector else []
            return dense, rows(edge.Query.Nearest(_sparse(query), "sparse"))

    def count(self) -> int:
        with self._translated():
            return int(self._shard.count(edge.CountRequest()))

    def destroy(self) -> None:
        """Everything is in the index's folder."""

    def close(self) -> None:
        if self._opened:
            shard, self._opened = self._opened, None
            with self._translated(), ExitStack() as turn:
                # The collector may close one index while this thread is opening another.
                with suppress(RuntimeError, OSError):
                    if self._folder.exists():
                        turn.enter_context(shard_lock(self._folder.parent))
                shard.close()

    @property
    def _shard(self) -> edge.EdgeShard:
        with self._lock:
            if not self._opened:
                with shard_lock(self._folder.parent):
                    self._opened = edge.EdgeShard.load(str(self._folder))
            return self._opened

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # The engine's panics are no `Exception`.
            raise CatalogError(
                f"The search index in {self._folder} failed: {str(error).partition(chr(10))[0]}. "
                "Check that the folder is writable and the disk has room, "
                "then run `moviefinder setup` to rebuild it."
            ) from error


def _sparse(vectors: Vectors) -> edge.SparseVector:
    return edge.SparseVector(vectors.terms.tolist(), vectors.values.tolist())


def _filter(filters: Filters) -> edge.Filter | None:
    conditions = [
        edge.FieldCondition(key, match=edge.MatchValue(value))
        for key, value in filters.keywords.items()
    ]
    if filters.has_years:
        years = edge.RangeFloat(gte=filters.year_from, lte=filters.year_to)
        conditions.append(edge.FieldCondition("year", range=years))
    return edge.Filter(must=[*conditions]) if conditions else None
