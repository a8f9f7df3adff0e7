"""The chat model of each stage."""

from typing import Any


class Models:
    def __init__(self, settings: Any, chat_model: Any = None) -> None:
        self._settings = settings

    def title_judge(self) -> None:
        return None

    def checks(self) -> dict[str, Any]:
        return {}

    def close(self) -> None:
        pass
