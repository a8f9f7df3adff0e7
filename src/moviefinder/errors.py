"""Errors whose message names the cause and the fix, fit to show to a user."""


class MovieFinderError(Exception):
    """The base of every error that moviefinder raises on purpose."""


class ConfigError(MovieFinderError):
    """A setting is unknown or has a bad value."""


class InputError(MovieFinderError):
    """A message, argument or file cannot be used."""


class StorageError(MovieFinderError):
    """Stored data cannot be read or written."""


class CatalogError(StorageError):
    """The catalogue or its search index is missing, damaged or out of reach."""


class ServiceError(MovieFinderError):
    """An outside service failed."""


class NotFoundError(InputError):
    """No conversation or film has this id."""


class ConflictError(MovieFinderError):
    """Something else was changing the same thing, and this change was not made."""
