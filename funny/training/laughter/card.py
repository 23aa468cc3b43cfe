"""The text of the detector's model card."""

from collections.abc import Sequence
from pathlib import Path

from funny.core.figures import Table
from funny.laughter.network import LaughterConfig
from funny.training import model_cards

DATA = """\
Mixtures of these sounds, with reverberation, noise and codecs, and remixed pieces of the shows. A
first detector, trained without the shows, made their labels.

| Source | Labelled by | Terms |
| --- | --- | --- |
| Stand-up from the Open Mic dataset (Mittal et al. 2021) | Model-labelled | Copyrighted |
| Friends in 5.1 from MELD (Poria et al. 2019) | Model-labelled | GPL-3.0; the sound is the studio's |
| Audience laughter, dialogue and noise (thekevinscott/laugh-tracks) | Kevin Scott | None stated |
| Sound effects of crowds, laughs and boos | Their file names | CC0, CC BY or none stated |
| Nonverbal Vocalization Dataset | Deeply Inc. | CC BY-NC-ND 4.0 |
| ESC-10 and ESC-50 | Karol Piczak | CC BY and CC BY-NC |
| LibriSpeech | | CC BY 4.0 |
| Game music from Debian's `drascula-music` | | A free licence |
| Generated applause and piano, and singing made from the speech | The generator | |

The times of speech are model-labelled, by Silero VAD and the first detector."""  # noqa: E501
LIMITS = """\
- It listens for a crowd. One person's laugh is not meant to be marked.
- Quiet laughter under speech is often missed, most of all in mono.
- The default detector's applause was checked on only a few short recordings.
- Cultural bias: the default sounds are mostly of English-speaking studio and theatre audiences."""


def write_card(
    folder: Path, config: LaughterConfig, tables: Sequence[Table], own_data: str | None = None
) -> None:
    marks = " and speech" if config.applause_threshold is None else ", speech and applause"
    what = (
        f"Marks audience laughter{marks}, 25 times a second, with a small temporal network over "
        f"{config.layers} frozen layers of `{model_cards.public_name(config.encoder)}`. "
        "To use it, set `FUNNY_LAUGHTER_CHECKPOINT` to this folder or repository."
    )
    model_cards.write_card(folder, "laughter detector", what, own_data, DATA, tables, LIMITS)
