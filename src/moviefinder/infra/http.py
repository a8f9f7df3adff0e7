"""What a server asks of its clients."""

import time
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx

_LONGEST_WAIT = 86400.0


def retry_after(response: "httpx.Response") -> float:
    """The seconds that the reply's Retry-After asks for, or 0."""
    value = response.headers.get("retry-after", "")
    try:
        wait = int(value) if value.isdecimal() else _seconds_until(value)
    except ValueError:
        return 0.0
    return min(max(wait, 0.0), _LONGEST_WAIT)


def _seconds_until(date: str) -> float:
    return parsedate_to_datetime(date).timestamp() - time.time()
