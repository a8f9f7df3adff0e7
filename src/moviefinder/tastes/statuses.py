"""What a row, or the name of its file, says that the user did with a film."""

import re
from collections.abc import Mapping

from moviefinder.files.cells import BadCell, filled
from moviefinder.files.tables import heading_key
from moviefinder.language.text import shorten

_WORDS = {
    "seen": "seen watched completed complete finished done viewed rewatched rewatching gesehen vu "
    "visto vista",
    "liked": "liked loved favorite favourite",
    "disliked": "disliked hated",
    "want_to_see": "wanttosee watchlist towatch wanttowatch tosee plantowatch planned planning "
    "wishlist watchlater later queued backlog",
    "": "notseen unseen unwatched notwatched notyet notstarted dropped abandoned watching onhold "
    "paused started inprogress",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_YES = frozenset("yes y true 1 x ja oui si sim \u2713 \u2714 \u2705 \u2611".split())
_NO = frozenset("no n false 0 nein non nao \u2717 \u2718 \u274c \u2610".split())
_KINDS |= dict.fromkeys(_YES, "seen") | dict.fromkeys(_NO, "")
_WANTED_NAME = re.compile(
    r"watch.?(?:list|later)|wish.?list|^mylist\b|(?:(?<![a-z])|films|movies|want)to.?(?:watch|see)(?![a-z])"
)


def names_a_watchlist(name: str) -> bool:
    return bool(_WANTED_NAME.search(name))


def is_status(cell: str) -> bool:
    return any(_key(word) in _KINDS for word in re.split("[,;+]", cell))


def stated_kinds(cells: Mapping[str, str], has_tick_column: bool) -> str | None:
    """Kinds parted by spaces; empty for "not seen", and None if the row does not say."""
    kinds: list[str] = []
    if status := filled(cells.get("status")):
        if not is_status(status):
            raise BadCell(f"the status {shorten(status, 40)!r} is unknown; write seen or watchlist")
        kinds += [_KINDS[key] for key in map(_key, re.split("[,;+]", status)) if key in _KINDS]
    if tick := filled(cells.get("seen")):
        if _key(tick) not in _KINDS and not any(map(str.isdigit, tick)):  # A date or a count.
            raise BadCell(
                f"{shorten(tick, 40)!r} does not say whether it was seen; write yes or no"
            )
        kinds.append(_KINDS.get(_key(tick), "seen"))
    elif has_tick_column and not (kinds or cells.get("rating") or cells.get("watched")):
        kinds.append("")
    if _key(cells.get("liked", "")) in _YES:
        kinds += ["seen", "liked"]
    return " ".join(dict.fromkeys(filter(None, kinds))) if kinds else None


def _key(word: str) -> str:
    return heading_key(word) or word.strip()[:1]
