"""Stored conversations, with replies whole or as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from moviefinder.language.text import checked_text
from moviefinder.server import replies
from moviefinder.server.problems import Refusal
from moviefinder.server.routes.common import Finder, User
from moviefinder.server.turns import Turns
from moviefinder.understanding.buttons import Action

router = APIRouter(prefix="/conversations", tags=["Conversations"])

Event = dict[str, Any]
_EVENT_STREAM = "text/event-stream"
_HEARTBEAT = 15  # Proxies cut a stream that stays silent.


class Message(BaseModel):
    text: str = Field(examples=["90s, a boy in a shed, flying metal balls with blades"])
    action: Action | None = Field(
        default=None, description="Done in place of reading `text`, which the transcript shows."
    )


@router.post("", status_code=201)
def start_conversation(finder: Finder, user: User) -> replies.Started:
    """Start an empty conversation."""
    return replies.Started(id=finder.conversation(user=user.name).id)


@router.get("", response_model=list[replies.Summary])
def list_conversations(
    finder: Finder,
    user: User,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """Your conversations, the latest first."""
    return JSONResponse(finder.conversations(user=user.name)[offset : offset + limit])


@router.get("/{id}", response_model=replies.Transcript)
def read_conversation(id: str, finder: Finder, user: User) -> Response:
    """Every message so far, each with its reply."""
    turns = finder.conversation(id, user=user.name, create=False).turns()
    return JSONResponse({"id": id, "turns": turns})


@router.delete("/{id}", status_code=204)
def delete_conversation(id: str, finder: Finder, user: User) -> None:
    """Delete a conversation for good."""
    finder.conversation(id, user=user.name, create=False).delete()


@router.post(
    "/{id}/messages",
    response_model=replies.Reply,
    responses={200: {"content": {_EVENT_STREAM: {}}}},
)
async def send_message(
    id: str, message: Message, request: Request, finder: Finder, user: User, stream: bool = False
) -> Response:
    """Take one turn, which is stored before it is answered.

    With `stream=true` or `Accept: text/event-stream`, the answer is server-sent events: a `stage`
    as each begins, `text` as a language model writes, and last a `reply` or an `error`.
    """
    text = checked_text(message.text, finder.settings.search.max_chars)
    turns: Turns = request.app.state.turns
    is_streamed = stream or _EVENT_STREAM in request.headers.get("accept", "")
    loop, events = asyncio.get_running_loop(), asyncio.Queue[Event | Refusal]()

    def take_turn() -> None:
        try:
            conversation = finder.conversation(id, user=user.name, create=False)
            for event in conversation.stream(text, message.action):
                if is_streamed or event["type"] == "reply":
                    loop.call_soon_threadsafe(events.put_nowait, event)
        except Exception as error:
            loop.call_soon_threadsafe(events.put_nowait, Refusal.of(error))

    await turns.start(take_turn)
    if isinstance(first := await events.get(), Refusal):
        raise first
    if not is_streamed:
        return JSONResponse(first["reply"].to_json())
    return StreamingResponse(
        _frames(first, events), media_type=_EVENT_STREAM, headers={"X-Accel-Buffering": "no"}
    )


async def _frames(first: Event, events: "asyncio.Queue[Event | Refusal]") -> AsyncIterator[str]:
    event: Event | Refusal = first
    while not isinstance(event, Refusal) and event["type"] != "reply":
        yield _frame(event["type"], {key: event[key] for key in event if key != "type"})
        while True:
            try:
                event = await asyncio.wait_for(events.get(), _HEARTBEAT)
                break
            except TimeoutError:
                yield ": waiting\n\n"
    if isinstance(event, Refusal):
        yield _frame("error", event.body)
    else:
        yield _frame("reply", event["reply"].to_json())


def _frame(name: str, data: object) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
