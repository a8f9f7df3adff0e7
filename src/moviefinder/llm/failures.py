"""Say why a call failed. A provider's own words are never repeated: they may quote a key."""

import re
from dataclasses import dataclass
from typing import Any

from langchain_core import exceptions

from moviefinder.errors import MovieFinderError, ServiceError
from moviefinder.llm.replies import BadReply

_USUAL_PAUSE = 0.5
_FILTERED = re.compile("content_filter|content_policy|ResponsibleAI")


class ModelFailure(ServiceError):
    """A stage got nothing from its model."""


class Unsupported(ModelFailure):
    """The provider works, but refuses this kind of request."""


class Unusable(ModelFailure):
    """The model answered, but not with anything usable."""


@dataclass(frozen=True)
class Diagnosis:
    failure: ModelFailure
    is_outage: bool = False
    """Whether other stages would fare no better at this provider."""
    pause: float | None = None
    """After how long a second try may work."""
    is_slow: bool = False


def diagnose(error: Exception, stage: str, timeout: float) -> Diagnosis:
    status = getattr(error, "status_code", None)
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if isinstance(error, ModelFailure):
        return Diagnosis(error)
    if isinstance(error, MovieFinderError):
        return _outage(str(error))
    if isinstance(error, BadReply | exceptions.ModelRefusalError) or "ContentFilter" in kinds:
        return Diagnosis(Unusable(f"The {stage} model's reply could not be used."))
    if status == 400 and _FILTERED.search(f"{error} {getattr(error, 'body', '')}"):
        return Diagnosis(Unusable(f"The provider's content filter stopped the {stage} model."))
    if "LengthFinishReason" in kinds:
        return Diagnosis(out_of_tokens(stage))
    if "Timeout" in kinds:
        late = f"The language model did not answer in {timeout:g} s (llm.{stage}.timeout)."
        return Diagnosis(ModelFailure(late), is_slow=True)
    if status in (401, 403):
        return _outage(f"The language model refused the key (HTTP {status}). Check the API key.")
    if status == 429:
        return _outage("The language model's rate limit or quota is used up.", _pause(error))
    if status == 404:
        return Diagnosis(
            ModelFailure(f"The {stage} model was not found. Check its name and address.")
        )
    if isinstance(error, exceptions.ContextOverflowError):
        return Diagnosis(ModelFailure("The prompt was too long. Lower llm.context_tokens."))
    if isinstance(error, NotImplementedError) or _refuses_feature(error, status):
        return Diagnosis(Unsupported(f"The {stage} model refused the request. Check llm.{stage}."))
    if isinstance(status, int):
        return _outage(f"The language model's server failed (HTTP {status}).", _pause(error))
    if isinstance(error, exceptions.IncompleteStreamError) or "Protocol" in kinds:
        return Diagnosis(ModelFailure(f"The {stage} model's reply broke off."))
    if "Connect" in kinds:
        return _outage("The language model cannot be reached. Check its address and the network.")
    return Diagnosis(ModelFailure(f"The {stage} model failed ({type(error).__name__})."))


def out_of_tokens(stage: str) -> Unusable:
    return Unusable(
        f"The {stage} model ran out of tokens. Raise llm.{stage}.max_tokens, or lower its "
        "reasoning_effort."
    )


def _outage(message: str, pause: float | None = None) -> Diagnosis:
    return Diagnosis(ModelFailure(message), True, pause)


def _refuses_feature(error: Exception, status: Any) -> bool:
    """llama.cpp answers 500 when it was started without what tools need."""
    return status in (400, 413, 415, 422, 501) or (status == 500 and "jinja" in str(error).lower())


def _pause(error: Any) -> float:
    try:
        return max(float(error.response.headers["retry-after"]), 0.0)
    except (AttributeError, KeyError, ValueError):
        return _USUAL_PAUSE
