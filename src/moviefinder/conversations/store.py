"""The conversations and their turns. A turn counts once its row is here."""

import json
import time
from typing import Any, TypedDict

from moviefinder.errors import ConflictError, NotFoundError
from moviefinder.infra.database import Database
from moviefinder.language.text import shorten
from moviefinder.settings import Settings

_MIGRATIONS = (
    """
    CREATE TABLE conversations (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, phase TEXT NOT NULL,
        turns INTEGER NOT NULL, checkpoint TEXT, updated REAL NOT NULL
    );
    CREATE INDEX conversations_by_owner ON conversations (owner, updated);
    CREATE TABLE turns (
        conversation TEXT NOT NULL, number INTEGER NOT NULL, message TEXT NOT NULL,
        reply TEXT NOT NULL, PRIMARY KEY (conversation, number)
    )
    """,
)


class Summary(TypedDict):
    id: str
    title: str
    phase: str
    turns: int
    updated: float
    """In seconds since 1970."""


class Turn(TypedDict):
    message: str
    reply: dict[str, Any]


class ConversationStore:
    def __init__(self, settings: Settings) -> None:
        self._db = Database(settings, "conversations", _MIGRATIONS)

    def create(self, conversation_id: str, user: str) -> None:
        with self._db.transaction(conversation_id) as tx:
            tx.execute(
                "INSERT INTO conversations VALUES (?, ?, '', 'discovery', 0, NULL, ?) "
                "ON CONFLICT DO NOTHING",
                [conversation_id, user, time.time()],
            )

    def head(self, conversation_id: str, user: str) -> tuple[int, str | None]:
        """How many turns there are, and the checkpoint that the last one left."""
        sql = "SELECT turns, checkpoint FROM conversations WHERE id = ? AND owner = ?"
        for turns, checkpoint in self._db.query(sql, [conversation_id, user]):
            return turns, checkpoint
        raise NotFoundError(
            f"There is no conversation {shorten(conversation_id, 60)!r}. "
            "`moviefinder conversations` lists the ones there are."
        )

    def append(self, conversation_id: str, number: int, turn: Turn, checkpoint: str) -> None:
        """Add turn `number`, counted from 0, unless another got there first."""
        # A greeting makes a poor title, so it waits for a message that found films.
        title = shorten(" ".join(turn["message"].split()), 80) * bool(turn["reply"]["candidates"])
        with self._db.transaction(conversation_id) as tx:
            if not tx.execute(
                "UPDATE conversations SET turns = turns + 1, checkpoint = ?, phase = ?, "
                "updated = ?, title = CASE title WHEN '' THEN ? ELSE title END "
                "WHERE id = ? AND turns = ? RETURNING id",
                [checkpoint, turn["reply"]["phase"], time.time(), title, conversation_id, number],
            ):
                raise ConflictError(
                    "The conversation changed while this message was being answered, "
                    "so it was not taken. Send it again."
                )
            tx.execute(
                "INSERT INTO turns VALUES (?, ?, ?, ?)",
                [conversation_id, number, turn["message"], json.dumps(turn["reply"])],
            )

    def turns(self, conversation_id: str) -> list[Turn]:
        sql = "SELECT message, reply FROM turns WHERE conversation = ? ORDER BY number"
        rows = self._db.query(sql, [conversation_id])
        return [Turn(message=message, reply=json.loads(reply)) for message, reply in rows]

    def summaries(self, user: str) -> list[Summary]:
        """The latest first."""
        sql = "SELECT id, title, phase, turns, updated FROM conversations WHERE owner = ?"
        rows = self._db.query(f"{sql} ORDER BY updated DESC", [user])
        return [
            Summary(id=name, title=title, phase=phase, turns=turns, updated=updated)
            for name, title, phase, turns, updated in rows
        ]

    def delete(self, conversation_id: str) -> None:
        with self._db.transaction(conversation_id) as tx:
            tx.execute("DELETE FROM turns WHERE conversation = ?", [conversation_id])
            tx.execute("DELETE FROM conversations WHERE id = ?", [conversation_id])

    def check(self) -> str:
        self._db.verify()
        return f"{self._db.query('SELECT count(*) FROM conversations')[0][0]:,} stored"

    def close(self) -> None:
        self._db.close()
