"""Why a moment got its score, and what it would get with other inputs.

Sound and picture are never encoded again: a Clip keeps their tokens. Call these on the models'
thread.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import torch
from sklearn.decomposition import PCA

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import MODALITIES, Clip, Moment, MomentTokens
from funny.core.settings import settings
from funny.runtime.downloads import checkpoint_key
from funny.scoring import load_scorer
from funny.scoring.config import TOKENS
from funny.scoring.encoders import Tokens
from funny.scoring.feature_cache import FeatureCache
from funny.text.captions import display_name, spoken_text

MAX_LINE_CHARACTERS = 1000
MAX_NAME_CHARACTERS = 60
MAX_PHRASES = 16  # A longer line is tested a few words at a time.


def what_if(clip: Clip, index: int, text: str, modalities: Collection[str]) -> Moment:
    """The moment with these words, judged from these modalities alone."""
    moment, tokens, text = clip.analysis.moments[index], _tokens(clip, index), _typed(text)
    if text != moment.text:
        tokens = (*tokens[:2], *_read(clip, index, [text]))
    kept = tuple(t if m in modalities else None for m, t in zip(MODALITIES, tokens, strict=True))
    return _rescored(replace(moment, text=text), kept)


def corrected(clip: Clip, index: int, text: str, speaker: str) -> Clip:
    """Later lines have this one as their context, so their scores follow too."""
    if len(speaker) > MAX_NAME_CHARACTERS:
        raise LimitExceeded(f"A name may have at most {MAX_NAME_CHARACTERS} characters.")
    moments, tokens, text = list(clip.analysis.moments), list(clip.tokens), _typed(text)
    old = [moment.text for moment in moments]
    name = display_name(speaker) or None
    moments[index] = replace(moments[index], text=text, speaker=name, speech=bool(text))
    if text != old[index]:
        _tokens(clip, index)
        encoders = load_scorer().encoders
        stop = index + encoders.config.text_tokens // 2
        before = encoders.passages(old[index:stop], old[:index])
        after = encoders.passages([text, *old[index + 1 : stop]], old[:index])
        changed = [place for place, passage in enumerate(after) if passage != before[place]]
        words = encoders.read([after[place] for place in changed], FeatureCache())
        for row, part in zip((index + place for place in changed), words, strict=True):
            tokens[row] = (*tokens[row][:2], part)
            moments[row] = replace(_rescored(moments[row], tokens[row]), llm_score=None)
    analysis = replace(clip.analysis, moments=tuple(moments))
    return replace(clip, analysis=analysis, tokens=tuple(tokens))


def word_weights(clip: Clip, index: int) -> list[tuple[str, float]]:
    """Each word, and how much the score falls without it."""
    moment, tokens = clip.analysis.moments[index], _tokens(clip, index)
    words = moment.text.split()
    if len(words) < 2:
        return []
    size = -(-len(words) // MAX_PHRASES)
    starts = range(0, len(words), size)
    without = _read(clip, index, [" ".join(words[:i] + words[i + size :]) for i in starts])
    predictions = load_scorer().predict([(*tokens[:2], part) for part in without])
    return [
        (" ".join(words[i : i + size]), moment.score - prediction["score"])
        for i, prediction in zip(starts, predictions, strict=True)
    ]


@torch.no_grad()
def attention_maps(clip: Clip, index: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The modality of each token, then cross- and self-attention as (queries, keys)."""
    scorer = load_scorer()
    batch = scorer.batch([_tokens(clip, index)])
    output, there = scorer.fusion(batch), batch.present[0].repeat_interleave(TOKENS)
    names = np.repeat(MODALITIES, TOKENS)[there.numpy()].tolist()
    cross, own = (m[0][there][:, there] for m in (output.cross_attention, output.self_attention))
    return names, cross.numpy(), own.numpy()


@torch.no_grad()
def embedding_maps(clips: Sequence[Clip]) -> dict[str, list[tuple[Moment, float, float]]]:
    """Each modality's embeddings, and the fused ones, on their first two principal components."""
    moments = [moment for clip in clips for moment in clip.analysis.moments]
    scorer = load_scorer()
    batch = scorer.batch([tokens for clip in clips for tokens in clip.tokens])
    output = scorer.fusion(batch)
    spaces = {m: (output.embeddings[:, i], batch.present[:, i]) for i, m in enumerate(MODALITIES)}
    spaces["fused"] = output.pooled, batch.present.any(1)
    return {
        name: [
            (moments[row], x, y)
            for row, (x, y) in zip(
                there.nonzero()[:, 0].tolist(),
                PCA(2).fit_transform(vectors[there].numpy()).tolist(),
                strict=True,
            )
        ]
        for name, (vectors, there) in spaces.items()
        if there.sum() > 2
    }


def _tokens(clip: Clip, index: int) -> MomentTokens:
    if not clip.tokens:
        raise BadInput("A saved analysis cannot be scored again; analyse its recording instead.")
    if clip.analysis.checkpoint != checkpoint_key(settings().checkpoint):
        raise BadInput("This clip was analysed with another checkpoint; analyse it again.")
    return clip.tokens[index]


def _typed(text: str) -> str:
    if len(text) > MAX_LINE_CHARACTERS:
        raise LimitExceeded(f"A line may have at most {MAX_LINE_CHARACTERS:,} characters.")
    return spoken_text(text)


def _read(clip: Clip, index: int, texts: Sequence[str]) -> list[Tokens]:
    """Each text in the place of the moment's own."""
    encoders = load_scorer().encoders
    earlier = [moment.text for moment in clip.analysis.moments[:index] if moment.text]
    return encoders.read([encoders.passages([text], earlier)[0] for text in texts], FeatureCache())


def _rescored(moment: Moment, tokens: MomentTokens) -> Moment:
    if all(part is None for part in tokens):
        raise BadInput("That leaves the model nothing to go on.")
    return replace(moment, **load_scorer().predict([tokens])[0])
