"""The card of a fusion checkpoint."""

from collections.abc import Sequence
from pathlib import Path

from funny.core.figures import Table
from funny.scoring.config import FusionConfig
from funny.training.model_cards import public_name, write_card

DATA = """\
| Source | Labelled by | Terms |
| --- | --- | --- |
| Seinfeld, Friends and The Big Bang Theory subtitles | Yad-Shalom and Goldberg, automatically | MIT; the dialogue is the studios' |
| Stand-up cues (JohnnyMa314/stand-up_identity) | Gillick's detector | None stated |
| TED transcripts | TED's transcribers | CC BY-NC-ND |
| White House transcripts | The official transcribers | US government works |
| Open Mic recordings (Mittal and others, 2021) | Transcribed and model-labelled by our own pipeline | Copyrighted |
| MELD clips (Poria and others, 2019) | The sitcom labels, matched by text | GPL-3.0; the clips are the studio's |
| Shuffled words, gibberish and lists | Generated, and never funny | |"""  # noqa: E501
LIMITS = """\
- It predicts whether an audience like those in its data would laugh, which is not whether a line
  is good. Editors add and sweeten laugh tracks.
- It reads at most 40 lines, and gets 8 seconds of sound and picture. It cannot follow a callback
  to anything earlier.
- Sound and picture move a score only as far as unseen episodes supported. Where the paired
  differences above span zero, no gain was shown.
- No labels check its scores for stretches without speech.
- Cultural bias: humour depends on language, place and decade, and a model learns its audiences'
  taste, including laughs at stereotypes. The default data is English and mostly American. Do not
  use the scores to judge people."""


def write(
    folder: Path, config: FusionConfig, tables: Sequence[Table], own_data: str | None = None
) -> None:
    sound, picture = (
        f"`{public_name(name)}`" if name else cues
        for name, cues in (
            (config.audio_encoder, "measures of length, pace, pauses, loudness and pitch"),
            (config.vision_encoder, "measures of movement and cuts"),
        )
    )
    what = (
        "Predicts whether an audience laughs after a line, and for how long. Cross-Attention "
        "Fusion, after FunnyNet-W (Liu, Courant and Kalogeiton, 2024), joins the first "
        f"{config.text_layers} layers of `{public_name(config.text_encoder)}` for words; {sound} "
        f"for sound; and {picture} for the picture. To use it, set `FUNNY_CHECKPOINT` to this "
        "folder or repository."
    )
    write_card(folder, "fusion model", what, own_data, DATA, tables, LIMITS)
