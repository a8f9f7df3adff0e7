"""Where an index keeps its vectors. A manifest's `collection` says so, in one line."""

from typing import NamedTuple, Self

from moviefinder.settings import Settings

EDGE, SERVER, DOCUMENTDB = "Qdrant Edge", "a Qdrant server", "Azure DocumentDB"
_PREFIX = "documentdb/"


class ClusterPart(NamedTuple):
    """One generation's part of a DocumentDB collection, and how its index was built."""

    database: str
    collection: str
    generation: str
    kind: str
    lists: str

    @classmethod
    def named(cls, collection: str) -> Self:
        return cls(*collection.removeprefix(_PREFIX).split("/"))

    def __str__(self) -> str:
        return _PREFIX + "/".join(self)


def store_of(collection: str) -> str:
    return DOCUMENTDB if collection.startswith(_PREFIX) else SERVER if collection else EDGE


def wanted_store(settings: Settings, built: str | None) -> str:
    """MONGO_CONNECTION_STRING may be meant for another program, so it moves no built index."""
    cluster, usual = settings.documentdb, SERVER if settings.qdrant.url else EDGE
    if cluster.enabled is not None:
        return DOCUMENTDB if cluster.enabled else usual
    is_named = bool(cluster.connection_string or cluster.cluster_name)
    stays = is_named if built is None else store_of(built) == DOCUMENTDB
    return DOCUMENTDB if stays and usual == EDGE else usual


def new_collection(settings: Settings, built: str | None, generation: str) -> str:
    store, cluster = wanted_store(settings, built), settings.documentdb
    if store == DOCUMENTDB:
        place = (cluster.database, cluster.collection, generation)
        return str(ClusterPart(*place, cluster.index, str(cluster.num_lists)))
    return f"{settings.qdrant.collection}-{generation}" if store == SERVER else ""


def metric_of(settings: Settings, collection: str) -> str:
    is_cluster = store_of(collection) == DOCUMENTDB
    return settings.documentdb.similarity if is_cluster else settings.qdrant.metric
