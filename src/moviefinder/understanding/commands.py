"""All that a message can ask for. Films are named by id."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeVar, get_args

from moviefinder.recommend.blend import Aim
from moviefinder.recommend.wishes import Wishes
from moviefinder.tastes.store import Kind

Stored = dict[str, str | float | bool | list[str] | dict[str, bool] | Wishes | None]
"""A command as plain JSON: its fields, and its class's name under `command`."""


@dataclass(frozen=True)
class AddClue:
    text: str


@dataclass(frozen=True)
class DropClue:
    """Take these words out of the clues."""

    text: str


@dataclass(frozen=True)
class DenyClue:
    text: str


@dataclass(frozen=True)
class Answer:
    question: str
    option: str
    weight: float = 1.0


@dataclass(frozen=True)
class Forget:
    """Remove one entry of a reply's `understood`."""

    entry: str


@dataclass(frozen=True)
class Name:
    """Show this film first, as the user thinks that it may be the one."""

    film: str


@dataclass(frozen=True)
class Focus:
    film: str


@dataclass(frozen=True)
class Confirm:
    film: str


@dataclass(frozen=True)
class Reject:
    films: list[str]


@dataclass(frozen=True)
class Restore:
    films: list[str]


@dataclass(frozen=True)
class More:
    """Pass over these films, or the whole list, until the next clue. Nothing is turned down."""

    films: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class NewSearch:
    pass


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Spoilers:
    allowed: bool


@dataclass(frozen=True)
class Wish:
    """Ask for films to watch. It holds the whole request, with what still stands of the last."""

    aim: Aim
    wishes: Wishes
    like: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    limit: int | None = None
    goes_on: bool = False
    """Whether the films passed over so far stay out."""
    unmet: list[str] = field(default_factory=list)
    """The words of wishes that cannot be honoured."""


@dataclass(frozen=True)
class Mark:
    film: str
    marks: dict[Kind, bool]
    """True to set, False to take away."""
    rating: float | None = None


@dataclass(frozen=True)
class ShowTastes:
    kinds: list[Kind]


@dataclass(frozen=True)
class EraseTastes:
    version: int
    """Of the tastes when this was asked, so that a replay erases nothing newer."""


@dataclass(frozen=True)
class Ask:
    film: str
    question: str
    topic: str = "plot"
    """One of the `ask.` acts."""
    subject: str = ""
    """The person or character asked about."""
    may_spoil: bool = False
    """Whether the user has agreed to hear this answer, whatever it gives away."""


@dataclass(frozen=True)
class Compare:
    films: list[str]
    question: str
    subject: str = ""
    """What one of them is to have; empty to ask how they differ."""


@dataclass(frozen=True)
class Why:
    films: list[str]


@dataclass(frozen=True)
class Chat:
    """Something to say that changes nothing."""

    kind: str
    subject: str = ""
    films: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Clarify:
    """Ask before a step that would lose something. A bare yes then takes it."""

    step: Literal["confirm", "reject", "new", "liked", "disliked", "seen", "want_to_see"]
    films: list[str] = field(default_factory=list)
    clue: str = ""

    def taken(self) -> "list[Command]":
        match self.step:
            case "confirm":
                return [Confirm(self.films[0])]
            case "reject":
                return [Reject(self.films)]
            case "new":
                return [NewSearch(), AddClue(self.clue)] if self.clue else [NewSearch()]
            case kind:
                return [Mark(film, {kind: True}) for film in self.films]


Command = (
    AddClue | DropClue | DenyClue | Answer | Forget | Name | Focus | Confirm | Reject | Restore
    | More | NewSearch | Undo | Spoilers | Wish | Mark | ShowTastes | EraseTastes | Ask | Compare
    | Why | Chat | Clarify
)  # fmt: skip
_CLASSES = {each.__name__: each for each in get_args(Command)}
Some = TypeVar("Some")


def stored(*commands: Command) -> list[Stored]:
    return [{"command": type(each).__name__, **asdict(each)} for each in commands]


def loaded(commands: list[Stored]) -> list[Command]:
    rows: list[dict[str, Any]] = [dict(each) for each in commands]
    return [_CLASSES[row.pop("command")](**row) for row in rows]


def only(kind: type[Some], commands: list[Stored]) -> list[Some]:
    return [each for each in loaded(commands) if isinstance(each, kind)]
