"""Answer a question about the confirmed film, or about one of the candidates."""

from functools import cache

from moviefinder.candidates import label_of
from moviefinder.dialogue import wording
from moviefinder.dialogue.direct_answers import answer_directly, wants_spoilers
from moviefinder.llm.ledger import accounting
from moviefinder.metadata.facts import Facts
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def answer(state: State, services: Services) -> State:
    intent, notices = state["intent"], list(state["notices"])
    subject = state["candidates"][intent["pick"]] if "pick" in intent else state["confirmed"]
    if subject is None:
        return say(wording.HELP[state["phase"]], notices)
    film, question = services.film(subject["film_id"]), intent["question"]
    spoilers = (
        services.settings.conversation.spoilers or state["spoilers"] or wants_spoilers(question)
    )

    @cache
    def facts() -> Facts:
        [known], problems = services.metadata.facts([film])
        notices.extend(problems)
        return known

    text, retriever = "", services.retriever
    with accounting(state["tokens"], []) as ledger:
        if stage := services.models.stage("qa"):
            from moviefinder.llm.agent import answer_question
            from moviefinder.llm.film_tools import FilmTools

            tools = FilmTools(film, facts, retriever, services.settings, spoilers)
            text = answer_question(stage, tools, question, state["messages"][:-1])
    text = text or answer_directly(question, film, facts, retriever, spoilers)
    opening = f"{label_of(subject)} it is." if intent["kind"] == "pick" else ""
    reply = say(wording.paragraphs(opening, text), notices + ledger.notices)
    return {**reply, "tokens": ledger.tokens}
