"""Turn the clues into a search call, translating those that are not in English."""

from collections.abc import Mapping, Sequence
from typing import Any

from moviefinder.catalog.genres import GENRES
from moviefinder.llm import shapes
from moviefinder.llm.plan import SearchCall
from moviefinder.llm.prompts import clip_all
from moviefinder.llm.replies import BadReply, as_list, as_text, as_whole
from moviefinder.llm.stage import Stage
from moviefinder.search.analysis import STOP_WORDS, words
from moviefinder.search.gate import is_foreign
from moviefinder.settings.advanced import OpinionTuning

_MOST_NEIGHBOURS = 20
_DECADES = [f"{year}s" for year in range(1920, 2030, 10)]
_UNKNOWN = "unknown"
_ALSO_FOREIGN = frozenset("a am an as do her i in is me no on so to was we will s t".split())
_TASK = """Someone half remembers a film. Fill in a call to a search over English plot summaries, \
using only what the clues say. Do not guess the title.
Reply with JSON only: {%s"query": the story in one or two English sentences, as a plot summary \
would tell it, "decade": when the film was made, such as "1990s", or "unknown", "genres": up to \
two, "country": where it was made, or "unknown", "neighbours": how many films to fetch, from 1 for \
an unmistakable description to 20 for a vague one}."""
_TRANSLATING = """"language": the language that "newest" is written in, "english": "newest" \
translated into English, in at most 200 words, """
_CALL = {
    "query": shapes.text(300),
    "decade": shapes.choice([_UNKNOWN, *_DECADES]),
    "genres": shapes.several(shapes.choice(list(GENRES)), 2),
    "country": shapes.text(30),
    "neighbours": shapes.whole(1, _MOST_NEIGHBOURS),
}


def query_text(call: SearchCall) -> str:
    """The engine reads era, genre and origin from the text, as odds and not as filters."""
    kind = " ".join(filter(None, [call["decade"], call["country"], *call["genres"]]))
    return f"{kind} film. {call['query']}" if kind else call["query"]


def in_english(clues: Sequence[str], translations: Mapping[str, str]) -> list[str]:
    return [text for clue in clues if (text := translations.get(clue, clue))]


def plan_search(
    stage: Stage, clues: Sequence[str], translations: Mapping[str, str], tuning: OpinionTuning
) -> tuple[SearchCall | None, dict[str, str]]:
    """The call, and the translations with any new ones. A clue is translated once only."""
    known = dict(translations)
    pending = [clue for clue in clues if clue not in known and _may_be_foreign(clue, tuning)]
    earlier = in_english([clue for clue in clues if clue not in pending], known)
    task, fields = _TASK % (_TRANSLATING * bool(pending)), _CALL
    newest = " ".join(pending)
    *earlier, clipped = clip_all([*earlier, newest], stage.room(task) - 40)
    data: dict[str, Any] = {"clues": earlier}
    if pending:
        data = {**(data if earlier else {}), "newest": clipped}
        fields = {"language": shapes.text(20), "english": shapes.text(1200), **fields}
    with stage.or_keyless():
        reply = stage.json(task, data, shapes.record(**fields))
        if pending and (english := _translation(newest, reply)):
            known |= dict.fromkeys(pending, "") | {pending[0]: english}
        return _search_call(reply, tuning), known
    return None, known


def _may_be_foreign(clue: str, tuning: OpinionTuning) -> bool:
    written = words(clue)
    english = sum(word in STOP_WORDS and word not in _ALSO_FOREIGN for word in written)
    return is_foreign(clue) or english < tuning.english_share * len(written)


def _translation(text: str, reply: dict[str, Any]) -> str:
    english = as_text(reply.get("english"), 4000)
    if is_foreign(text):
        choices = (english, as_text(reply.get("query"), 1000))
        return next((each for each in choices if each and not is_foreign(each)), "")
    if not english or as_text(reply.get("language"), 20).lower()[:2] in ("en", ""):
        return text
    # The model may be wrong that this is another language, so the user's words stay.
    return text if words(english) == words(text) else f"{text} {english}"


def _search_call(reply: dict[str, Any], tuning: OpinionTuning) -> SearchCall:
    if not (query := as_text(reply.get("query"), 1000)):
        raise BadReply
    genres = [as_text(genre, 30).lower() for genre in as_list(reply.get("genres"))]
    asked = as_whole(reply.get("neighbours"), 1, 10**6) or tuning.usual_neighbours
    return SearchCall(
        query=query,
        decade=reply["decade"] if reply.get("decade") in _DECADES else "",
        genres=[genre for genre in dict.fromkeys(genres) if genre in GENRES][:2],
        country=as_text(reply.get("country"), 30),
        neighbours=min(asked, _MOST_NEIGHBOURS),
    )
