"""Counters and timers for the whole process, which the server exposes to Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Histogram

REGISTRY = CollectorRegistry()


def _counter(name: str, meaning: str, *labels: str) -> Counter:
    return Counter(name, meaning, labels, namespace="moviefinder", registry=REGISTRY)


NODE_SECONDS = Histogram(
    "node_seconds", "Time in each graph node", ["node"], namespace="moviefinder", registry=REGISTRY
)
TITLE_MATCHES = _counter("title_matches", "Titles matched, by kind of match", "type")
CACHE_LOOKUPS = _counter("cache_lookups", "Cache lookups, as hit or miss", "cache", "result")
UPSTREAM_ERRORS = _counter("upstream_errors", "Failed calls to outside services", "service")
TOKENS = _counter("tokens", "Language-model tokens, as input or output", "stage", "direction")
DEGRADED = _counter("degraded", "Times a part fell back to a lesser way of working", "part")
