"""How long jobs report to whoever started them."""

import logging

logger = logging.getLogger(__name__)


class Progress:
    """Receives a job's progress. This base shows nothing and logs the warnings."""

    def update(self, stage: str, done: int, total: int) -> None:
        """Note that `done` of the stage's `total` units are finished."""

    def warn(self, message: str) -> None:
        logger.warning("%s", message)


SILENT = Progress()
