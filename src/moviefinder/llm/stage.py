"""One stage's model, behind its timeout, its token budget and its provider's outages."""

import copy
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.ai import add_usage
from langchain_core.tools import BaseTool

from moviefinder.infra.metrics import UPSTREAM_ERRORS
from moviefinder.infra.model_endpoints import StageName
from moviefinder.llm.failures import ModelFailure, Unsupported, diagnose, out_of_tokens
from moviefinder.llm.prompts import BYTES_PER_TOKEN, DATA_RULE, prompt, size
from moviefinder.llm.replies import BadReply, first_object, spoken
from moviefinder.llm.shapes import Shape
from moviefinder.llm.threads import until
from moviefinder.llm.usage import Usage
from moviefinder.settings.sections import LlmSettings, StageSettings

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
_TEMPLATE_TOKENS = 80


@dataclass
class Outage:
    """Shared by the stages of one provider."""

    until: float = 0.0
    reason: str = ""
    slow: set[str] = field(default_factory=set)
    """The stages that have timed out since any call last succeeded."""


@dataclass
class Abilities:
    """What has been learnt of a stage's model, which all runs share."""

    takes_schemas: bool
    takes_tools: bool = True


class Stage:
    """Its calls raise ModelFailure, and nothing else. Make them within `or_keyless`."""

    def __init__(
        self,
        name: StageName,
        label: str,
        llm: LlmSettings,
        build: Callable[[int], BaseChatModel],
        outage: Outage,
        takes_schemas: bool,
    ) -> None:
        self.name, self.label, self.llm = name, label, llm
        self.settings: StageSettings = getattr(llm, name)
        self.max_tokens = min(self.settings.max_tokens, llm.context_tokens // 4)
        self.abilities, self._usage = Abilities(takes_schemas), Usage()
        self._build, self.outage, self._own_outage = cache(build), outage, Outage()

    def charging(self, usage: Usage) -> Self:
        """The same stage, with its tokens and notices going to `usage`."""
        stage = copy.copy(self)
        stage._usage = usage
        return stage

    def room(self, task: str) -> int:
        """How many bytes of data fit in the context beside this task and the reply."""
        tokens = self.llm.context_tokens - self.max_tokens - _TEMPLATE_TOKENS
        return tokens * BYTES_PER_TOKEN - size(task + DATA_RULE)

    def model(self) -> BaseChatModel:
        """Built outside any timeout, as importing and loading are not the provider's delay."""
        for outage in (self.outage, self._own_outage):
            if time.monotonic() < outage.until:
                raise ModelFailure(outage.reason)
        with self.diagnosing():
            return self._build(self.max_tokens)

    def json(self, task: str, data: dict[str, Any], shape: Shape) -> dict[str, Any]:
        """An object with some field of the shape. The task must spell the shape out too."""
        messages, reply = prompt(task, data), None
        deadline = self.deadline()
        if self.abilities.takes_schemas:
            schema = {"name": self.name, "schema": shape, "strict": True}
            form = {"type": "json_schema", "json_schema": schema}
            try:
                reply = self._invoke(messages, deadline, response_format=form)
            except Unsupported:
                logger.info("%s: asking again without a schema", self.name)
        if reply is None:
            reply = self._invoke(messages, deadline)
            self.abilities.takes_schemas = False
        found = (
            reply.tool_calls[0]["args"] if reply.tool_calls else first_object(spoken(reply.text))
        )
        with self.diagnosing():
            if not found or not found.keys() & shape["properties"]:
                raise BadReply
        return found

    def text(self, task: str, data: dict[str, Any], deadline: float | None = None) -> str:
        return spoken(self._invoke(prompt(task, data), deadline or self.deadline()).text)

    def with_tools(
        self, messages: list[BaseMessage], tools: Sequence[BaseTool], deadline: float
    ) -> AIMessage:
        model = self.model()
        [reply] = self.guarded(lambda: [model.bind_tools(tools).invoke(messages)], deadline)
        return self._received(messages, reply)

    def stream(self, task: str, data: dict[str, Any]) -> Iterator[str]:
        """All that the model has written so far, again and again."""
        model, messages = self.model(), prompt(task, data)
        written, usage = "", None
        try:
            for chunk in self.guarded(lambda: model.stream(messages), self.deadline()):
                written += chunk.text
                usage = add_usage(usage, chunk.usage_metadata) if chunk.usage_metadata else usage
                yield written
        finally:
            if written or usage:
                self.count(messages, AIMessage(written, usage_metadata=usage))

    def deadline(self) -> float:
        self.model()
        return time.monotonic() + self.settings.timeout

    def guarded(self, call: Callable[[], Iterable[Item]], deadline: float) -> Iterator[Item]:
        """What the call yields. A brief refusal is tried once more, unless something has come."""
        may_retry = True
        with self.diagnosing():
            while True:
                try:
                    for item in until(deadline, call):
                        may_retry = False
                        yield item
                    break
                except Exception as error:
                    pause = diagnose(error, self.name, self.settings.timeout).pause
                    patience = self.llm.retry_share * (deadline - time.monotonic())
                    if not may_retry or pause is None or pause > patience:
                        raise
                    may_retry = False
                    time.sleep(pause)
        self.outage.until = 0.0
        self.outage.slow.clear()

    def count(self, messages: Iterable[BaseMessage], reply: AIMessage) -> None:
        if usage := reply.usage_metadata:
            self._usage.count(self.name, usage["input_tokens"], usage["output_tokens"])
        else:  # An estimate, for a model that reports nothing.
            read = sum(len(message.text) for message in messages)
            self._usage.count(self.name, read // 4 + 1, len(reply.text) // 4 + 1)

    @contextmanager
    def diagnosing(self) -> Iterator[None]:
        """Turns whatever is raised within into a ModelFailure, and notes an outage."""
        try:
            yield
        except ModelFailure:
            raise
        except Exception as error:
            found = diagnose(error, self.name, self.settings.timeout)
            logger.info("%s: %s (%s)", self.name, found.failure, type(error).__name__)
            UPSTREAM_ERRORS.labels("llm").inc()
            if usage := getattr(getattr(error, "completion", None), "usage", None):
                self._usage.count(self.name, usage.prompt_tokens, usage.completion_tokens)
            self.outage.slow |= {self.name} if found.is_slow else set()
            if found.is_outage or found.is_slow:
                # One slow stage says little of the provider, but two with no answer between do.
                is_shared = found.is_outage or len(self.outage.slow) > 1
                outage = self.outage if is_shared else self._own_outage
                outage.reason = str(found.failure)
                outage.until = time.monotonic() + self.llm.retry_after
            raise found.failure from None

    @contextmanager
    def or_keyless(self) -> Iterator[None]:
        """A failure ends the block with a notice, and the caller goes on without the model."""
        try:
            yield
        except (ModelFailure, BadReply) as error:
            failure = diagnose(error, self.name, self.settings.timeout).failure
            self._usage.fall_back(self.name, f"{failure} I went on without it.")

    def _received(self, messages: list[BaseMessage], reply: AIMessage) -> AIMessage:
        self.count(messages, reply)
        ending = reply.response_metadata
        is_cut = ending.get("finish_reason") == "length" or ending.get("status") == "incomplete"
        if is_cut and not (spoken(reply.text) or reply.tool_calls):
            raise out_of_tokens(self.name)
        return reply

    def _invoke(self, messages: list[BaseMessage], deadline: float, **options: Any) -> AIMessage:
        model = self.model()
        [reply] = self.guarded(lambda: [model.invoke(messages, **options)], deadline)
        return self._received(messages, reply)
