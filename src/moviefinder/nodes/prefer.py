"""Note, show, take back or erase what the user likes. No other node writes outside the state."""

from moviefinder.replies import watching
from moviefinder.services import Services
from moviefinder.state import State, drafted
from moviefinder.understanding.commands import EraseTastes, Mark, ShowTastes, only
from moviefinder.understanding.memory import Step


def prefer(state: State, services: Services) -> State:
    """A replay changes nothing more: marks are set, and the rest is tied to a version."""
    tastes, user, commands = services.tastes, services.user, state["commands"]
    said, step = list[str](), state["draft"].get("step", Step())
    if version := state["draft"].get("undone", Step()).get("marks"):
        tastes.undo(user, version)
    if marks := [(services.film(m.film), m) for m in _one_a_film(only(Mark, commands))]:
        summary = "; ".join(watching.marking(film, m.marks, m.rating) for film, m in marks)
        with tastes.change(user, f"marking {summary}") as change:
            for film, mark in marks:
                change.mark(film, mark.marks, mark.rating)
        said.append(watching.noted(summary, bool(change.before)))
        if change.before:
            did = " and ".join(filter(None, [step.get("did"), f"marking {summary}"]))
            step = Step(did=did, marks=change.version)
    for order in only(EraseTastes, commands):
        if tastes.version(user) == order.version:
            tastes.erase(user)
        said.append(watching.ERASED)
        step = Step(did="erasing", is_final=True)
    said += [watching.tastes_list(tastes.list(user), s.kinds) for s in only(ShowTastes, commands)]
    draft = drafted(state, *said)
    return State(draft={**draft, "step": step} if step else draft)


def _one_a_film(marks: list[Mark]) -> list[Mark]:
    merged: dict[str, Mark] = {}
    for mark in marks:
        earlier = merged.get(mark.film, mark)
        merged[mark.film] = Mark(
            mark.film, earlier.marks | mark.marks, mark.rating or earlier.rating
        )
    return [*merged.values()]
