from dataclasses import astuple, replace

import numpy as np
import pytest
import torch

import funny
from funny.core.errors import BadInput
from funny.core.records import MODALITIES, Clip
from funny.scoring import explain, load_scorer
from funny.scoring.feature_cache import FeatureCache
from funny.training.fusion.ablations import PrintedFusion
from tests.support import SCRIPT, written

pytestmark = pytest.mark.models


def test_an_absent_modality_has_no_share_no_effect_and_no_influence(shelf):
    scorer = load_scorer()
    batch = scorer.batch(shelf.tokens[:3]).only(torch.tensor([True, False, True]))
    other = replace(batch, tokens=(batch.tokens[0], batch.tokens[1] + 5, batch.tokens[2]))
    assert torch.equal(scorer.fusion(batch).logit, scorer.fusion(other).logit)
    moment = explain.what_if(shelf, 2, shelf.analysis.moments[2].text, ["audio", "text"])
    assert moment.shares.vision == moment.contributions.vision == 0


def test_the_printed_form_could_only_show_equal_shares(shelf):
    scorer = load_scorer()
    shares = PrintedFusion(scorer.config)(scorer.batch(shelf.tokens[:3])).shares
    assert torch.allclose(shares, torch.ones(3, 3))


def test_shapley_values_follow_their_definition(shelf):
    moment = shelf.analysis.moments[2]

    def score(*names):
        return (
            explain.what_if(shelf, 2, moment.text, names).score
            if names
            else shelf.analysis.threshold
        )

    assert score(*MODALITIES) == pytest.approx(moment.score, abs=0.001)
    gains = [
        score("text", *others) - score(*others)
        for others in ((), ("audio",), ("vision",), ("audio", "vision"))
    ]
    assert moment.contributions.text == pytest.approx(np.dot(gains, [2, 1, 1, 2]) / 6, abs=0.001)
    with pytest.raises(BadInput, match="nothing to go on"):
        explain.what_if(shelf, 2, moment.text, [])


def test_the_pie_is_the_sum_of_the_cross_attention(shelf):
    names, cross, own = explain.attention_maps(shelf, 2)
    assert names == [name for name in MODALITIES for _ in range(4)] and np.allclose(own.sum(1), 1)
    shares = cross.mean(0).reshape(3, 4).sum(1)
    assert shares == pytest.approx(astuple(shelf.analysis.moments[2].shares), abs=0.001)


def test_a_words_weight_is_what_the_score_loses_without_it(shelf):
    weights = explain.word_weights(shelf, 2)
    assert [word for word, _ in weights] == ["No.", "I", "hate", "spoilers."]
    without = explain.what_if(shelf, 2, "No. I hate", MODALITIES).score
    assert weights[-1][1] == pytest.approx(shelf.analysis.moments[2].score - without, abs=0.01)


def test_a_correction_gives_what_a_fresh_analysis_would(tmp_path):
    from funny.core.records import Request
    from funny.media.recording import Workspace
    from funny.pipeline import analysing

    clip = analysing.analyze_in(Workspace(tmp_path), Request(written(tmp_path / "a.txt", SCRIPT)))
    moments = explain.corrected(clip, {1: ("Why are you on the ceiling?", "Cleo")}).analysis.moments
    text = SCRIPT.replace("BEN: Was it any good?", "CLEO: Why are you on the ceiling?")
    fresh = funny.analyze(written(tmp_path / "b.txt", text)).moments
    assert [m.speaker for m in moments] == [m.speaker for m in fresh]
    assert [m.score for m in moments] == pytest.approx([m.score for m in fresh], abs=0.01)
    assert moments[2].score != clip.analysis.moments[2].score
    with pytest.raises(BadInput, match="saved analysis"):
        explain.corrected(Clip(clip.analysis), {1: ("Other words.", "Ben")})


def test_nothing_is_encoded_twice(tmp_path):
    asked = []

    def encode(places):
        asked.extend(places)
        return [np.full(2, place) for place in places]

    FeatureCache(tmp_path).get("a", [b"x", b"y", b"y"], encode)
    again = FeatureCache(tmp_path).get("a", [b"y", b"x"], encode)
    assert asked == [0, 2] and [row[0] for row in again] == [2, 0]


def test_a_correction_is_kept_as_typed_but_a_caption_never_reaches_the_model(shelf):
    text = shelf.analysis.moments[2].text
    moment = explain.corrected(shelf, {2: (f"{text} (Laughter)", "JD")}).analysis.moments[2]
    plain = explain.corrected(shelf, {2: (text, "JD")}).analysis.moments[2]
    assert (moment.text, moment.speaker, moment.score) == (f"{text} (Laughter)", "JD", plain.score)


def test_stored_tokens_never_reach_another_checkpoint(shelf):
    old = replace(shelf, analysis=replace(shelf.analysis, checkpoint="another"))
    with pytest.raises(BadInput, match="another checkpoint"):
        explain.what_if(old, 2, "Other words.", MODALITIES)
    named = explain.corrected(old, {2: (old.analysis.moments[2].text, "Cleo")}).analysis
    assert [m.score for m in named.moments] == [m.score for m in old.analysis.moments]
    assert named.moments[2].speaker == "Cleo"
