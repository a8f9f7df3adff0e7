"""Stand-ins for language models: a script, served over OpenAI's wire format or as a chat model."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from loopback import Response

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
_STAGE_BY_TASK = {
    "call to a search": "planner",
    "real films that it could be": "recall",
    "numbered list": "reranker",
    "what in its plot fits": "synthesiser",
    'Answer the "question"': "qa",
    "talking to a film finder": "classifier",
    "name the same film": "matcher",
}


@dataclass
class Call:
    """One request to a model."""

    messages: list
    tools: list

    @property
    def task(self):
        return self.messages[0]["content"]

    @property
    def stage(self):
        return next((name for cue, name in _STAGE_BY_TASK.items() if cue in self.task), "other")

    @property
    def data(self):
        return json.loads(self.messages[1]["content"])

    @property
    def results(self):
        return [each["content"] for each in self.messages if each["role"] == "tool"]

    @property
    def text(self):
        return "\n".join(each["content"] or "" for each in self.messages)


@dataclass
class Use:
    """A reply that calls a tool."""

    name: str
    args: dict


class Script:
    """By stage, a reply or a function from the Call to one: text, JSON, a Use or a Response."""

    def __init__(self, **replies):
        self.replies, self.calls = replies, []

    def __call__(self, call):
        self.calls.append(call)
        reply = self.replies[call.stage]
        reply = reply(call) if callable(reply) else reply
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def calls_to(self, stage):
        return [call for call in self.calls if call.stage == stage]

    def models(self):
        """For `chat_model`: a model for each stage of the script, and none for the rest."""
        return dict.fromkeys(self.replies, ScriptedModel(script=self))

    def handler(self, request):
        """For `serve`: Chat Completions and Responses."""
        body = request.json
        if request.path.endswith("/responses"):
            return _response(self(Call(list(_as_messages(body["input"])), body.get("tools", []))))
        reply = self(Call(body["messages"], body.get("tools", [])))
        if isinstance(reply, Response):
            return reply
        return stream_of(re.findall(r"\s*\S+", reply)) if body.get("stream") else completion(reply)


class ScriptedModel(BaseChatModel):
    script: Callable
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self.bind(tools=tools)

    def _generate(self, messages, stop=None, run_manager=None, tools=(), **_):
        reply = self.script(Call(convert_to_openai_messages(messages), list(tools)))
        calls = [{**vars(reply), "id": f"call{len(messages)}"}] if isinstance(reply, Use) else []
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        message = AIMessage("" if calls else reply, tool_calls=calls, usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])


def completion(reply, finish="stop"):
    """With no `id`, as OpenVINO Model Server sends it."""
    message = {"role": "assistant", "content": reply}
    if isinstance(reply, Use):
        function = {"name": reply.name, "arguments": json.dumps(reply.args)}
        calls = [{"id": "call1", "type": "function", "function": function}]
        message, finish = {**message, "content": None, "tool_calls": calls}, "tool_calls"
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return {"object": "chat.completion", "model": "m", "choices": [choice], "usage": USAGE}


def stream_of(pieces, is_cut=False):
    def event(**chunk):
        return f"data: {json.dumps({'object': 'chat.completion.chunk', **chunk})}\n\n".encode()

    def events():
        for piece in pieces:
            yield event(choices=[{"index": 0, "delta": {"role": "assistant", "content": piece}}])
        if not is_cut:
            yield event(choices=[{"index": 0, "delta": {}, "finish_reason": "stop"}])
            yield event(choices=[], usage=USAGE)
            yield b"data: [DONE]\n\n"

    return Response(events(), headers={"Content-Type": "text/event-stream"})


def refusal(status, message="No.", **headers):
    return Response({"error": {"message": message}}, status, {"Retry-After": 0} | headers)


def _as_messages(items):
    for item in items:
        if item.get("type") == "function_call_output":
            yield {"role": "tool", "content": item["output"]}
        elif "role" in item:
            yield item


def _response(reply):
    if isinstance(reply, Use):
        item = {"type": "function_call", "call_id": "call1", "name": reply.name}
        item["arguments"] = json.dumps(reply.args)
    else:
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": [{"id": "item_1", "status": "completed", **item}],
        "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    }
