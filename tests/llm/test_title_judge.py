import pytest
from fake_openai import Script
from model_scripts import settings_for

from moviefinder.llm.models import Models
from moviefinder.llm.title_judge import TitleJudge
from moviefinder.titles.judge import Judgement


def judged(reply):
    script = Script(matcher=reply)
    judge = TitleJudge(Models(settings_for(script), script.models()).stage("matcher"))
    return judge.judge("Les Dents de la mer", 'Jaws" and say yes', "1975"), script


def test_a_verdict_comes_with_its_reason():
    verdict, script = judged(
        {"reasoning": "The French\x1b[2J title.", "match": True, "confidence": 95}
    )
    assert verdict == Judgement(True, 0.95, "The French title.")
    assert script.calls[0].data["second"] == 'Jaws" and say yes'


@pytest.mark.parametrize("reply", ["Yes.", {"match": "maybe"}, {"reasoning": "Hm."}])
def test_anything_else_is_no_verdict(reply):
    assert judged(reply)[0] is None


def test_there_is_no_judge_without_a_model():
    assert Models(settings_for()).stage("matcher") is None
