"""Why a moment got its score, and what it would get with other inputs.

Sound and picture are never encoded again: a Clip keeps their tokens. Call these on the models'
thread.
"""

from collections.abc import Collection, Mapping, Sequence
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

MAX_LINE_CHARACTERS = 1000
MAX_NAME_CHARACTERS = 60
MAX_WORD_GROUPS = 16  # A longer line is tested a few words at a time.


def what_if(clip: Clip, index: int, text: str, modalities: Collection[str]) -> Moment:
    """The moment with these words, judged from these modalities alone."""
    moment, tokens, text = clip.analysis.moments[index], _tokens(clip, index), _typed(text)
    if text != moment.text:
        tokens = (*tokens[:2], *_read(clip, index, [text]))
    kept = tuple(t if m in modalities else None for m, t in zip(MODALITIES, tokens, strict=True))
    return _rescored([replace(moment, text=text)], [kept])[0]


def corrected(clip: Clip, changes: Mapping[int, tuple[str, str]]) -> Clip:
    """With the words and the speaker at each of these places, exactly as they were typed.

    Later lines have them as their context, so their scores follow too. A clip that cannot be
    scored again takes new speakers, but no new words.
    """
    old, moments = clip.analysis.moments, list(clip.analysis.moments)
    for index, (text, speaker) in changes.items():
        if len(speaker) > MAX_NAME_CHARACTERS:
            raise LimitExceeded(f"A name may have at most {MAX_NAME_CHARACTERS} characters.")
        moments[index] = replace(moments[index], speaker=" ".join(speaker.split()) or None)
        if (text := _typed(text)) != old[index].text:
            _tokens(clip, index)
            changed = replace(moments[index], text=text, speech=bool(text), unclear=False)
            moments[index] = replace(changed, words=(), llm_score=None)
    tokens = list(clip.tokens)
    if _texts(moments) != _texts(old):
        encoders = load_scorer().encoders
        before, after = (encoders.passages(_texts(script), ()) for script in (old, moments))
        rows = [row for row in range(len(old)) if before[row] != after[row]]
        words = encoders.encode_text([after[row] for row in rows], FeatureCache())
        for row, part in zip(rows, words, strict=True):
            tokens[row] = (*tokens[row][:2], part)
        rescored = _rescored([moments[row] for row in rows], [tokens[row] for row in rows])
        for row, moment in zip(rows, rescored, strict=True):
            moments[row] = moment
    analysis = replace(clip.analysis, moments=tuple(moments))
    return replace(clip, analysis=analysis, tokens=tuple(tokens))


def word_weights(clip: Clip, index: int) -> list[tuple[str, float]]:
    """Each word, and how much the score falls without it."""
    moment, tokens = clip.analysis.moments[index], _tokens(clip, index)
    words = moment.text.split()
    if len(words) < 2:
        return []
    size = -(-len(words) // MAX_WORD_GROUPS)
    starts = range(0, len(words), size)
    without = _read(clip, index, [" ".join(words[:i] + words[i + size :]) for i in starts])
    predictions = load_scorer().predict([(*tokens[:2], part) for part in without])
    return [
        (" ".join(words[i : i + size]), moment.score - prediction["score"])
        for i, prediction in zip(starts, predictions, strict=True)
    ]


def can_rescore(clip: Clip) -> bool:
    """Only the checkpoint that made a clip's tokens is ever given them."""
    return bool(clip.tokens) and clip.analysis.checkpoint == checkpoint_key(settings().checkpoint)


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
    if not can_rescore(clip):
        raise BadInput("This clip was analysed with another checkpoint; analyse it again.")
    return clip.tokens[index]


def _typed(text: str) -> str:
    if len(text) > MAX_LINE_CHARACTERS:
        raise LimitExceeded(f"A line may have at most {MAX_LINE_CHARACTERS:,} characters.")
    return " ".join(text.split())


def _read(clip: Clip, index: int, texts: Sequence[str]) -> list[Tokens]:
    """Each text in the place of the moment's own.

    One that is read as the moment's own keeps its tokens, which may come from a processor that
    rounds in another way.
    """
    encoders, earlier = load_scorer().encoders, _texts(clip.analysis.moments[:index])
    own, *passages = (
        encoders.passages([text], earlier)[0]
        for text in (clip.analysis.moments[index].text, *texts)
    )
    read = encoders.encode_text([None if one == own else one for one in passages], FeatureCache())
    return [
        clip.tokens[index][2] if passage == own else tokens
        for passage, tokens in zip(passages, read, strict=True)
    ]


def _rescored(moments: Sequence[Moment], rows: Sequence[MomentTokens]) -> list[Moment]:
    if any(all(part is None for part in tokens) for tokens in rows):
        raise BadInput("That leaves the model nothing to go on.")
    predictions = load_scorer().predict(rows)
    return [replace(moment, **fields) for moment, fields in zip(moments, predictions, strict=True)]


def _texts(moments: Sequence[Moment]) -> list[str]:
    return [moment.text for moment in moments]
