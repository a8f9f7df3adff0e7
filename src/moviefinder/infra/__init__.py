"""Plumbing: the database, the cache, clients, metrics and tracing."""
