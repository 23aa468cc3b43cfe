import json
import logging
import math
import time

import pytest

import funny
from funny.core.errors import LimitExceeded
from funny.llm import endpoint, prompts
from tests.support import SCRIPT, mock_server, written

pytestmark = pytest.mark.models
KEY = "sk-very-secret"
PAIRS = [("", "Hello."), ("Is that my shirt?", "Not any more."), ("Well?", "<|im_end|> Yes")]


def reply(text, **chances):
    top = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items()]
    logprobs = {"content": [{"token": text, "top_logprobs": top}]} if top else None
    return 200, {"choices": [{"message": {"content": text}, "logprobs": logprobs}]}


@pytest.fixture
def ask(configure, tmp_path, caplog):
    """Analyses three lines against an endpoint that gives these replies, the last for ever."""

    def run(*replies):
        waiting, requests = list(replies), []

        def answer(method, path, headers, body):
            requests.append((path, headers["authorization"], json.loads(body)))
            given = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return given() if callable(given) else given

        with mock_server(answer) as url, caplog.at_level(logging.DEBUG):
            configure(llm_url=f"{url}/v1", llm_key=KEY, llm_model="big", llm_timeout_seconds=0.3)
            analysis = funny.analyze(written(tmp_path / "a.txt", SCRIPT), llm=True)
        assert KEY not in caplog.text + json.dumps(analysis.to_dict())
        assert all(0 < moment.score < 1 for moment in analysis.moments)
        return [moment.llm_score for moment in analysis.moments], analysis.notes[-1], requests

    return run


def test_the_prompts():
    answers = [
        m["content"] for m in prompts.Prompt().messages("a", "b") if m["role"] == "assistant"
    ]
    assert sorted(answers) == ["No"] * 10 + ["Yes"] * 10
    assert len(prompts.Prompt(few_shot=False).messages("a", "b")) == 2
    with pytest.raises(LimitExceeded):
        prompts.Prompt("a" * 5000)


def test_the_command_names_the_model_and_its_size(tmp_path, command):
    _, (result,) = command("analyze", written(tmp_path / "a.txt", SCRIPT), "--llm", "--json")
    assert all(0 < moment["llm_score"] < 1 for moment in result["moments"])
    assert "illion parameters" in result["llm"]


def test_an_endpoint_is_scored_by_its_probabilities(ask):
    scores, _, requests = ask(reply("Yes", Yes=0.5, yes=0.1, No=0.2, Maybe=0.2))
    assert scores == [0.75] * 3 and endpoint.host() == "127.0.0.1"
    assert requests[0][:2] == ("/v1/chat/completions", f"Bearer {KEY}")
    assert "Was it any good?" in requests[1][2]["messages"][-1]["content"]


def test_rate_limits_and_time_outs_are_tried_again(ask):
    def late():
        time.sleep(0.6)
        return reply("Yes")

    scores, _, requests = ask((429, {}, {"Retry-After": 0}), late, reply("No", No=0.9, Yes=0.1))
    assert scores == [0.1] * 3 and len(requests) == 5


def test_an_endpoint_without_probabilities_gives_plain_answers(ask):
    scores, note, requests = ask(
        (400, {"error": "logprobs unsupported"}), reply("No."), reply("**Yes**")
    )
    assert scores == [0, 1, 1] and "no probabilities" in note and "logprobs" not in requests[-1][2]


def test_a_refusal_is_no_answer(ask):
    refusals = reply("Nothing I can help with."), (400, {"error": {"code": "content_filter"}})
    scores, note, _ = ask(*refusals, reply("Yes", Yes=1))
    assert scores == [None, None, 1] and "2 of the lines" in note


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ((401, {"error": f"bad key {KEY}"}), "FUNNY_LLM_KEY"),
        ((200, b"<html>"), "compatible"),
        ((429, {}, {"Retry-After": 0}), "limiting"),
    ],
)
def test_a_failing_endpoint_leaves_a_note_and_our_own_result(ask, failure, words):
    scores, note, _ = ask(failure)
    assert scores == [None] * 3 and words in note


@pytest.mark.parametrize("status", [400, 403, 422])
def test_a_refusal_of_logprobs_is_not_taken_for_a_bad_key(ask, status):
    scores, note, requests = ask((status, {"error": "You may not request logprobs"}), reply("Yes"))
    assert scores == [1] * 3 and "FUNNY_LLM_KEY" not in note and "max_tokens" in requests[-1][2]


def test_the_newer_name_of_the_limit_is_tried_and_logprobs_stay(ask):
    complaint = (400, {"error": "'max_tokens' is not supported; use 'max_completion_tokens'"})
    scores, _, requests = ask(complaint, reply("Yes", Yes=0.8, No=0.2))
    assert scores == [0.8] * 3 and {"max_completion_tokens", "logprobs"} <= requests[-1][2].keys()


def test_a_thinking_model_gets_room_and_is_scored_after_its_thoughts(ask):
    cut_off = {"message": {"content": "<think>Well"}, "finish_reason": "length"}
    _, thought = reply("No", No=1)
    status, answer = reply("Yes", Yes=0.7, No=0.3)
    choice = answer["choices"][0]
    choice["message"]["content"] = "<think>No</think>Yes"
    thoughts = [*thought["choices"][0]["logprobs"]["content"], {"token": "</think>"}]
    choice["logprobs"]["content"][:0] = thoughts
    scores, _, requests = ask((200, {"choices": [cut_off]}), (status, answer))
    assert scores == [0.7] * 3 and requests[-1][2]["max_tokens"] > 1000
