"""List, fetch, then index. Each step can be cut short, and the next run takes it up."""

from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from moviefinder.catalog.film import Film, page_id_of
from moviefinder.catalog.storage import Catalog
from moviefinder.errors import ConfigError, InputError, ServiceError, StorageError
from moviefinder.indexing.full_build import open_index
from moviefinder.indexing.own_films import with_own_films
from moviefinder.indexing.refresh.fetching import Fetcher
from moviefinder.indexing.refresh.listing import list_year
from moviefinder.indexing.refresh.merging import merge_fetched, needs_mending
from moviefinder.indexing.refresh.store import RefreshStore, Run, Wanted
from moviefinder.indexing.twins import OWN
from moviefinder.indexing.writing import update_index
from moviefinder.infra.metrics import UPSTREAM_ERRORS
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.metadata.loop import BackgroundLoop
from moviefinder.metadata.wikimedia_client import BATCH, WikimediaClient
from moviefinder.search.generations import build_lock
from moviefinder.settings import Settings

T = TypeVar("T")

_FIRST_YEAR = 1880


def refresh(
    settings: Settings, since: int | None = None, progress: Progress = SILENT
) -> dict[str, Any]:
    """Fetch the films released from `since` on and those whose plots need mending, and index them.

    Without `since`, a run that was cut short is resumed, or else wikimedia.refresh_since holds.
    """
    this_year = date.today().year
    if not settings.wikimedia.contact:
        raise ConfigError(
            "Wikimedia's rules ask who is calling. Set wikimedia.contact "
            "(MOVIEFINDER_WIKIMEDIA__CONTACT) to your email address or web page."
        )
    if since is not None and not _FIRST_YEAR <= since <= this_year:
        raise InputError(f"The year to refresh from must be between {_FIRST_YEAR} and {this_year}.")
    with _alone(settings), closing(RefreshStore(settings)) as store:
        run = store.unfinished_run()
        resumed = run is not None and since in (None, run.since)
        if run is None or not resumed:
            run = store.start_run(since or settings.wikimedia.refresh_since, _to_mend(settings))
        try:
            counts = _fetch(settings, store, run, range(run.since, this_year + 1), progress)
        except ServiceError as error:
            UPSTREAM_ERRORS.labels("wikimedia").inc()
            with build_lock(settings):
                _index(settings, store, progress)
            raise ServiceError(
                f"{error} What was fetched is kept; run `moviefinder refresh` again to go on."
            ) from None
        with build_lock(settings):
            counts |= _index(settings, store, progress)
        store.finish_run()
    return {"since": run.since, "resumed": resumed, **counts}


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    lock = FileLock(settings.home / "refresh.lock")
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise StorageError("Another refresh is running. Wait for it to end.") from None
    except OSError as error:
        raise StorageError(
            f"Cannot write to {settings.home}: {error.strerror}. "
            "Set MOVIEFINDER_HOME to a writable folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _to_mend(settings: Settings) -> list[Wanted]:
    """The best-known films come last, which is first in the queue."""
    with open_index(settings) as index:
        films = [f for f in index.catalog if needs_mending(f) and not f.film_id.startswith(OWN)]
    wanted = []
    for film in sorted(films, key=lambda film: film.rating_count):
        if page_id := page_id_of(film.film_id):
            wanted.append(Wanted(page_id=page_id))
        elif film.article:
            wanted.append(Wanted(article=film.article, film_id=film.film_id, year=film.year))
    return wanted


def _fetch(
    settings: Settings, store: RefreshStore, run: Run, years: range, progress: Progress
) -> dict[str, int]:
    client = WikimediaClient(settings.wikimedia, progress)
    fetcher = Fetcher(client, store, progress)
    with closing(BackgroundLoop(client.close)) as loop:

        def ask(job: Coroutine[Any, Any, T]) -> T:
            try:
                return loop.run(job)
            except (LookupError, TypeError, AttributeError) as error:
                raise ServiceError(f"{client.unreadable()} Check the wikimedia URLs.") from error

        for year in range(run.next_year, years.stop):
            progress.update("Listing films", year - years.start, len(years))
            store.finish_year(year, ask(list_year(client, year)))
        progress.update("Listing films", len(years), len(years))
        total, checked, fetched, skipped = store.queue_length(), 0, 0, 0
        while wanted := store.next_batch(BATCH):
            progress.update("Fetching articles", checked, total)
            batch = ask(fetcher.fetch(list(wanted.values())))
            store.finish_batch(wanted, batch.pages, batch.former_ids)
            checked += len(wanted)
            fetched += len(batch.pages)
            skipped += batch.skipped
        progress.update("Fetching articles", checked, total)
    return {"checked": checked, "fetched": fetched, "skipped": skipped}


def _index(settings: Settings, store: RefreshStore, progress: Progress) -> dict[str, int]:
    """Goes by the live catalogue, not by this run's fetches, so it makes good any earlier gap."""
    fetched = store.films()
    with open_index(settings) as index:
        catalog = index.catalog
        merged = merge_fetched(catalog, fetched) if fetched else []
        differing = [film for film in merged if film != catalog.get(film.film_id)]
        changes = [
            (film, _predecessor(film, catalog))
            for film in with_own_films(settings, differing, whole=False)
            if film != catalog.get(film.film_id)
        ]
    store.keep_ids(
        {n: film.film_id for film in merged for n in film.former_ids if not n.startswith(OWN)}
    )
    if changes:
        update_index(settings, add=[film for film, _ in changes], progress=progress)
    updated = [(film, old) for film, old in changes if old]
    return {
        "added": len(changes) - len(updated),
        "updated": len(updated),
        "mended": sum(needs_mending(old) and not needs_mending(film) for film, old in updated),
    }


def _predecessor(film: Film, catalog: Catalog) -> Film | None:
    return next(filter(None, map(catalog.get, (film.film_id, *film.former_ids))), None)
