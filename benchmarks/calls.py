"""Model calls and tokens in each turn of one conversation on the starter, with a scripted model.

It uses public names alone, so it also runs on an earlier release. Tokens are characters over four.
"""

import argparse
import json
import re
import tempfile

from langchain_core.language_models import SimpleChatModel

from benchmarks.common import print_table
from moviefinder import MovieFinder, Settings

STAGES = ("classifier", "planner", "recall", "reranker", "synthesiser", "qa")
MESSAGES = (
    "people on a boat at sea are in danger and some of them die",
    "not 1",
    "none of these",
    "show spoilers",
    "one of them was a police chief",
    "1",
    "who directed it?",
)
GUESSES = ("Titanic", "Life of Pi", "Jaws", "Cast Away", "The Abyss", "Finding Nemo", "Moana")
REPLIES = {
    "planner": {"query": "A boat's crew is in danger.", "genres": [], "neighbours": 5},
    "recall": {"films": [{"title": title, "chance": 10} for title in GUESSES], "quiz": []},
    "reranker": {"picks": [{"number": 1, "chance": 20}], "quiz": []},
}
calls = []


class Scripted(SimpleChatModel):
    """It is no judge of films, so the lists stay the keyless finder's."""

    stage: str

    @property
    def _llm_type(self):
        return "scripted"

    def _call(self, messages, stop=None, run_manager=None, **_):
        calls.append(self.stage)
        if self.stage == "synthesiser":
            best = re.search(r'"title": ?"(.*?)"', messages[-1].text)[1]
            return f"{best} fits what you remember. I recommend {best}."
        return "NOT FOUND" if self.stage == "qa" else json.dumps(REPLIES.get(self.stage, {}))

    def bind_tools(self, tools, **_):
        return self


def main(argv):
    argparse.ArgumentParser(prog="scripts/benchmark calls", description=__doc__).parse_args(argv)
    models, rows = {stage: Scripted(stage=stage) for stage in STAGES}, []
    with (
        tempfile.TemporaryDirectory() as home,
        MovieFinder(Settings(home=home), chat_model=models) as finder,
    ):
        conversation = finder.conversation()
        for message in MESSAGES:
            calls.clear()
            tokens = sum(sum(each.values()) for each in conversation.send(message).tokens.values())
            rows.append([message, len(calls), tokens, ", ".join(sorted(calls))])
    total = ["All", *(sum(row[column] for row in rows) for column in (1, 2)), ""]
    print_table(["Message", "Calls", "Tokens", "Stages"], [*rows, total])
