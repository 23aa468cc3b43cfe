"""The audio encoder: TOKENS vectors for the sound of a window."""

import numpy as np
import torch
from transformers import AutoModel

from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import at_standard_level
from funny.runtime import hub
from funny.runtime.whisper_encoder import STATE_RATE, SoundEncoder
from funny.scoring.windows import WINDOW_SECONDS

# Each token averages the last so many seconds of the window.
AUDIO_REACH = (0.75, 1.5, 3, WINDOW_SECONDS)


class AudioEncoder:
    """Whisper's encoder, or a model of raw sound such as HuBERT. Both give 50 states a second."""

    def __init__(self, name: str, layers: int) -> None:
        if hub.backbone_config(name).model_type == "whisper":
            self.model = SoundEncoder(name, layers)
        else:
            self.model = hub.load_backbone(AutoModel, name, num_hidden_layers=layers)

    @torch.no_grad()
    def __call__(self, sound: np.ndarray) -> np.ndarray:
        """One window at a time: over a longer sound, the encoder would attend to the future."""
        count = len(sound) * STATE_RATE // SAMPLE_RATE
        # Whole seconds keep the number of shapes, and so of compiled kernels, small.
        padded = np.pad(at_standard_level(sound), (-len(sound) % SAMPLE_RATE, 0))[None]
        if isinstance(self.model, SoundEncoder):
            output = self.model(padded)[-1]
        else:
            wave = torch.from_numpy(padded / (padded.std() + 1e-7))
            output = self.model(wave.to(self.model.device, self.model.dtype)).last_hidden_state
        states = output[0, -count:].float().cpu().numpy()
        return np.stack([states[-round(reach * STATE_RATE) :].mean(0) for reach in AUDIO_REACH])
