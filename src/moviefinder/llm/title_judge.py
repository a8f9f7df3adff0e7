"""A model's verdict on whether two titles name one film."""

from moviefinder.llm import shapes
from moviefinder.llm.prompts import clip_all
from moviefinder.llm.replies import BadReply, as_chance, as_text
from moviefinder.llm.stage import Stage
from moviefinder.titles.judge import Judgement

_TASK = """Decide whether "first" and "second" name the same film. Typos, translations and dropped \
subtitles make no difference. A sequel, a remake or another film of a like name is not the same.
Reply with JSON only: {"reasoning": one short sentence, "match": true or false, \
"confidence": how sure you are of that verdict, 0 to 100}."""
_SHAPE = shapes.record(
    reasoning=shapes.text(200), match=shapes.FLAG, confidence=shapes.whole(0, 100)
)


class TitleJudge:
    def __init__(self, stage: Stage) -> None:
        self.name = stage.label
        self._stage = stage

    def judge(self, first: str, second: str, context: str | None) -> Judgement | None:
        stage = self._stage
        texts = clip_all([first, second, context or ""], stage.room(_TASK) - 50)
        data = dict(zip(("first", "second", "context"), texts, strict=True))
        with stage.or_keyless():
            reply = stage.json(_TASK, data, _SHAPE)
            if not isinstance(reply.get("match"), bool):
                raise BadReply
            stated = reply.get("confidence")
            confidence = 1.0 if stated == 1 else as_chance(stated)
            return Judgement(reply["match"], confidence, as_text(reply.get("reasoning"), 300))
        return None
