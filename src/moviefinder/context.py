"""The choices for one run of the graph, which Studio shows as a form."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

# A form sends an empty text for a field that was left alone.
Name = Annotated[str | None, BeforeValidator(lambda value: value or None)]


class Context(BaseModel):
    """What is left out comes from the settings."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    user: Name = Field(default=None, description="Whose tastes to read and change.")
    max_cycles: int | None = Field(default=None, ge=1, description="Rounds before giving up.")
    confidence_threshold: float | None = Field(
        default=None, ge=0, le=1, description="Less likely films are not shown."
    )
    classifier_model: Name = Field(default=None, description="Reads each message.")
    planner_model: Name = Field(default=None, description="Writes the search, and translates.")
    recall_model: Name = Field(default=None, description="Guesses titles.")
    reranker_model: Name = Field(default=None, description="Re-orders the candidates.")
    synthesiser_model: Name = Field(default=None, description="Compares the best three.")
    qa_model: Name = Field(default=None, description="Answers questions about a film.")
    matcher_model: Name = Field(default=None, description="Judges close title matches.")

    @classmethod
    def of(cls, given: object) -> Self:
        """As a node of another graph, this one gets that graph's context, of any shape."""
        if isinstance(given, cls):
            return given
        if isinstance(given, Mapping):
            return cls(**{name: given.get(name) for name in cls.model_fields})
        return cls(**{name: getattr(given, name, None) for name in cls.model_fields})
