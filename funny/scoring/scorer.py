"""A fusion checkpoint at work: lines and their windows in, Moments out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from funny.core.records import Contributions, Line, Moment, MomentTokens, Shares
from funny.runtime import hub
from funny.scoring.config import FORMAT_VERSION, KIND, FusionConfig
from funny.scoring.encoders import Encoders
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.fusion import Batch, Fusion
from funny.scoring.shapley import shapley_values
from funny.scoring.trained_on import TrainedOn
from funny.scoring.voting import VotingFusion
from funny.scoring.windows import Window

FORMAT_1_NAMES = {"seen": "trained_on", "fusion.trust": "fusion.hint_weights"}


@dataclass
class Scorer:
    encoders: Encoders
    fusion: Fusion  # so small that it stays on the CPU
    trained_on: TrainedOn

    @property
    def config(self) -> FusionConfig:
        return self.fusion.config

    @classmethod
    def load(cls, checkpoint: str) -> Self:
        return hub.load_checkpoint(checkpoint, KIND, cls._built, newest=FORMAT_VERSION)

    @classmethod
    def _built(cls, stored: hub.Checkpoint) -> Self:
        config, weights = FusionConfig.stored(stored.version, stored.config), stored.weights
        if stored.version == 1:
            weights = {FORMAT_1_NAMES.get(name, name): value for name, value in weights.items()}
        fusion = (VotingFusion if config.votes else Fusion)(config).eval()
        fusion.load_state_dict(_part(weights, "fusion."))
        encoders = Encoders(config, _part(weights, "adapter."))
        return cls(encoders, fusion, TrainedOn(weights["trained_on"].tolist()))

    def save(self, folder: Path) -> None:
        weights = {f"adapter.{name}": value for name, value in self.encoders.adapter.items()}
        weights |= self.fusion.state_dict(prefix="fusion.")
        weights["trained_on"] = torch.tensor(sorted(self.trained_on.hashes), dtype=torch.int32)
        hub.write_checkpoint(folder, KIND, asdict(self.config), weights, version=FORMAT_VERSION)

    def score(
        self,
        lines: Sequence[Line],
        windows: Sequence[Window],
        earlier: Sequence[Line],
        cache: FeatureCache,
    ) -> list[tuple[Moment, MomentTokens]]:
        """One moment a line, leaving out a stretch that has nothing to hear or see."""
        encoders = self.encoders
        passages = encoders.passages([line.text for line in lines], [line.text for line in earlier])
        columns = (
            encoders.encode_audio(windows, cache),
            encoders.encode_vision(windows, cache),
            encoders.encode_text(passages, cache),
        )
        rows = [
            (line, window, tuple(tokens))
            for line, window, *tokens in zip(lines, windows, *columns, strict=True)
            if any(part is not None for part in tokens)
        ]
        predictions = self.predict([tokens for *_, tokens in rows])
        return [
            (
                Moment(
                    **vars(line),
                    **prediction,
                    speech=bool(line.text),
                    window_end=round(window.end, 3),
                    frame_times=tuple(window.frames),
                ),
                tokens,
            )
            for (line, window, tokens), prediction in zip(rows, predictions, strict=True)
        ]

    def batch(self, rows: Sequence[MomentTokens]) -> Batch:
        return Batch.of(self.config, *zip(*rows, strict=True))

    @torch.no_grad()
    def predict(self, rows: Sequence[MomentTokens]) -> list[dict[str, Any]]:
        """The fields of a Moment that the network decides."""
        if not rows:
            return []
        batch = self.batch(rows)
        output = self.fusion(batch)
        influence = shapley_values(self.fusion, batch, self.config.threshold).tolist()
        return [
            {
                "score": round(float(output.logit[row].sigmoid()), 4),
                "expected_laugh_seconds": round(float(output.seconds[row]), 2),
                "shares": rounded_shares(output.shares[row].tolist()),
                "contributions": Contributions(*(round(value, 4) for value in influence[row])),
            }
            for row in range(len(rows))
        ]


def rounded_shares(masses: list[float]) -> Shares:
    """The largest takes up the difference, so that they still sum to 1."""
    rounded = [round(mass, 6) for mass in masses]
    largest = rounded.index(max(rounded))
    rounded[largest] = round(1 - sum(rounded) + rounded[largest], 6)
    return Shares(*rounded)


def _part(weights: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}
