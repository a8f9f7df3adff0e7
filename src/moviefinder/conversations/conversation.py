"""A stored conversation, and its replies."""

import asyncio
import threading
import uuid
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from typing import Any, cast
from weakref import WeakValueDictionary

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig

from moviefinder.context import Context
from moviefinder.conversations.checkpoints import Checkpoints
from moviefinder.conversations.store import ConversationStore, Turn
from moviefinder.errors import ConflictError, StorageError
from moviefinder.graph import compile_graph
from moviefinder.infra.tracing import Tracing
from moviefinder.language.text import printable
from moviefinder.search.candidates import Candidate, Candidates
from moviefinder.search.questions import Question
from moviefinder.services import Services
from moviefinder.state import State
from moviefinder.understanding.buttons import Action
from moviefinder.understanding.memory import Named, Phase, Understood

_JSON_KEYS = (
    "text phase candidates confirmed questions notices tokens understood turned_down".split()
)
_NO_CHECKPOINT = str(uuid.UUID(int=0))


@dataclass(frozen=True)
class Reply:
    text: str
    phase: Phase
    candidates: Candidates
    confirmed: Candidate | None
    questions: list[Question]
    notices: list[str]
    tokens: dict[str, dict[str, int]]
    error: str | None = field(default=None, repr=False)
    """Why the message was refused or the turn failed. `text` says so too."""
    understood: list[Understood] = field(default_factory=list)
    """The clues or wishes in force."""
    turned_down: list[Named] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, state: State) -> "Reply":
        return cls(
            text=state["messages"][-1].text,
            phase=state["phase"],
            candidates=Candidates(state["candidates"]),
            confirmed=state["confirmed"],
            questions=state["questions"],
            notices=state["notices"],
            tokens=state["tokens"],
            error=state["error"],
            understood=state["understood"],
            turned_down=state["turned_down"],
        )

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _JSON_KEYS}

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return "".join(
            self.candidates._repr_html_()
            if part.startswith("1. ") and self.candidates
            else f"<p class='mathjax_ignore' style='white-space:pre-wrap'>{escape(part)}</p>"
            for part in self.text.split("\n\n")
        )


class Runner:
    """The graph with its checkpointer, shared by all of a finder's conversations."""

    def __init__(self, services: Services, store: ConversationStore, tracing: Tracing) -> None:
        self.store, self._settings, self._tracing = store, services.settings, tracing
        self._checkpoints = Checkpoints(services.settings)
        self._graph = compile_graph(services, self._checkpoints.saver)
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def run(
        self, conversation_id: str, user: str, text: str, action: Action | None
    ) -> Iterator[dict[str, Any]]:
        """Within a process turns wait for each other. Between processes the slower is refused."""
        with self._lock:
            turn_lock = self._turns.setdefault(conversation_id, threading.Semaphore())
        if not turn_lock.acquire(timeout=self._settings.storage.timeout):
            raise ConflictError("An earlier message is still being answered. Send this one again.")
        try:
            with self._checkpoints.explained():
                reply = yield from self._turn(conversation_id, user, text, action)
        finally:
            turn_lock.release()
        yield {"type": "reply", "reply": reply}

    def delete(self, conversation_id: str) -> None:
        # In this order a failure leaves the conversation listed, to be deleted again.
        self._checkpoints.delete(conversation_id)
        self.store.delete(conversation_id)

    def close(self) -> None:
        self._checkpoints.close()

    def _turn(
        self, conversation_id: str, user: str, text: str, action: Action | None
    ) -> Generator[dict[str, Any], None, Reply]:
        # Starting from the last turn on record passes over whatever a broken-off one left behind.
        number, before = self.store.head(conversation_id, user)
        place = {"thread_id": conversation_id, "checkpoint_id": before or _NO_CHECKPOINT}
        config = RunnableConfig(configurable=place, callbacks=self._tracing.callbacks())
        # The rest of a text this long would only be refused, and need not be stored.
        text = text[: self._settings.search.max_chars + 1].encode(errors="replace").decode()
        extras = {"action": action} if action else {}
        message: Any = {"messages": [HumanMessage(text, additional_kwargs=extras)]}
        last: Any = None
        for mode, event in self._graph.stream(
            message,
            config,
            stream_mode=["custom", "checkpoints"],
            durability="exit",
            context=Context(user=user),
        ):
            if mode == "custom":
                yield cast(dict[str, Any], event)
            else:
                last = event
        reply, after = Reply.of(last["values"]), last["config"]["configurable"]["checkpoint_id"]
        turn = Turn(message=printable(text), reply=reply.to_json())
        try:
            self.store.append(conversation_id, number, turn, after)
        except ConflictError:
            self._discard(conversation_id, after)
            raise
        if before:
            self._discard(conversation_id, before)
        return reply

    def _discard(self, conversation_id: str, checkpoint: str) -> None:
        with suppress(StorageError):  # One that stays costs only room.
            self._checkpoints.discard(conversation_id, checkpoint)


class Conversation:
    """Get one from `MovieFinder.conversation`."""

    def __init__(self, runner: Runner, conversation_id: str, user: str) -> None:
        self.id = conversation_id
        self._runner, self._user = runner, user

    def send(self, text: str, action: Action | None = None) -> Reply:
        """With an `action`, that is done, and `text` is only what the transcript shows."""
        *_, last = self.stream(text, action)
        reply: Reply = last["reply"]
        return reply

    async def asend(self, text: str, action: Action | None = None) -> Reply:
        return await asyncio.to_thread(self.send, text, action)

    def stream(self, text: str, action: Action | None = None) -> Iterator[dict[str, Any]]:
        """Events by `type`: each "stage" begun, "text" as it is written, and last the "reply"."""
        return self._runner.run(self.id, self._user, text, action)

    def turns(self) -> list[Turn]:
        """Every message so far, each with its reply as JSON."""
        return self._runner.store.turns(self.id)

    def delete(self) -> None:
        self._runner.delete(self.id)
