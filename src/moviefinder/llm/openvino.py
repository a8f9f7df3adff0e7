"""A chat model that runs in this process, through openvino-genai."""

import json
import queue
import re
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall
from langchain_core.messages.ai import UsageMetadata
from langchain_core.messages.utils import convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

from moviefinder.errors import ConfigError
from moviefinder.llm.replies import first_object

_TOOL_CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


class Pipeline:
    """One loaded model, which writes one reply at a time."""

    def __init__(self, folder: str, device: str) -> None:
        path = Path(folder).expanduser()
        if not (path if path.suffix == ".gguf" else path / "openvino_model.xml").is_file():
            raise ConfigError(
                f"{folder} holds no OpenVINO model. Set llm.model to the folder of an exported "
                "one, or to a GGUF file."
            )
        self._genai = _import_genai()
        try:
            self._pipeline = self._genai.LLMPipeline(str(path), device)
        except RuntimeError as error:
            raise ConfigError(
                f"OpenVINO cannot load {folder} on {device}. Check llm.device, or export it again."
            ) from error
        self._lock, self._closed = threading.Lock(), False

    def generate(
        self,
        messages: list[BaseMessage],
        model: "ChatOpenVino",
        options: dict[str, Any],
        on_text: Callable[[str], None],
    ) -> tuple[str, UsageMetadata]:
        genai, deadline = self._genai, time.monotonic() + model.timeout
        history = genai.ChatHistory(convert_to_openai_messages(messages))
        history.set_extra_context({"enable_thinking": False})
        if tools := options.get("tools"):
            history.set_tools(tools)

        def is_over() -> bool:
            return self._closed or time.monotonic() > deadline

        def streamer(piece: str) -> Any:
            on_text(piece)
            return genai.StreamingStatus.CANCEL if is_over() else genai.StreamingStatus.RUNNING

        with self._lock:
            if is_over():
                raise TimeoutError
            config = self._pipeline.get_generation_config()
            config.max_new_tokens, config.do_sample = model.max_tokens, bool(model.temperature)
            config.temperature = model.temperature or 1.0
            if shape := options.get("response_format"):
                schema = json.dumps(shape["json_schema"]["schema"])
                config.structured_output_config = genai.StructuredOutputConfig(json_schema=schema)
            result = self._pipeline.generate(history, config, streamer)
        if is_over():
            raise TimeoutError
        read = result.perf_metrics.get_num_input_tokens()
        written = result.perf_metrics.get_num_generated_tokens()
        return result.texts[0], UsageMetadata(
            input_tokens=read, output_tokens=written, total_tokens=read + written
        )

    def close(self) -> None:
        """Waits for a reply in progress to stop: the process must not end beneath it."""
        self._closed = True
        with self._lock:
            self._pipeline = None


class ChatOpenVino(BaseChatModel):
    pipeline: Pipeline
    max_tokens: int
    temperature: float | None
    timeout: float

    @property
    def _llm_type(self) -> str:
        return "openvino-genai"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        text, usage = self.pipeline.generate(messages, self, options, lambda _: None)
        message = AIMessage(
            _TOOL_CALL.sub("", text), tool_calls=tool_calls_in(text), usage_metadata=usage
        )
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        events: queue.SimpleQueue[str | UsageMetadata | Exception] = queue.SimpleQueue()

        def write() -> None:
            try:
                events.put(self.pipeline.generate(messages, self, options, events.put)[1])
            except Exception as error:
                events.put(error)

        threading.Thread(target=write, daemon=True).start()
        while isinstance(event := events.get(), str):
            yield ChatGenerationChunk(message=AIMessageChunk(content=event))
        if isinstance(event, Exception):
            raise event
        yield ChatGenerationChunk(message=AIMessageChunk(content="", usage_metadata=event))


def tool_calls_in(text: str) -> list[ToolCall]:
    """Calls in the Hermes form, which Qwen and many small models write."""
    calls = filter(None, map(first_object, _TOOL_CALL.findall(text)))
    return [
        ToolCall(name=call["name"], args=call.get("arguments", {}), id=uuid.uuid4().hex)
        for call in calls
        if isinstance(call.get("name"), str) and isinstance(call.get("arguments", {}), dict)
    ]


def _import_genai() -> Any:
    # Importing OpenVINO reports to Intel, unless it finds its telemetry package missing.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("openvino_telemetry", None)
    try:
        import openvino_genai
    except ImportError:
        raise ConfigError(
            "llm.provider is openvino, which is not installed. "
            "Install moviefinder with the extra of that name."
        ) from None
    finally:
        if modules.get("openvino_telemetry") is None:
            modules.pop("openvino_telemetry", None)
    return openvino_genai
