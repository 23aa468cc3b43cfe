"""What the default checkpoint learns from and is judged on, out of the data folder."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from funny.core.progress import track
from funny.core.records import Laugh, Request
from funny.corpora.episodes import Episode, Split, episode_name
from funny.corpora.meld import SHOW as FRIENDS
from funny.corpora.meld import read_utterances
from funny.corpora.segments import read_segments
from funny.files.folders import recordings_in
from funny.scoring.encoders import Encoders
from funny.scoring.trained_on import TrainedOn
from funny.training.fusion import labelling, texts
from funny.training.fusion.examples import Example, encoded
from funny.training.fusion.extraction import extract
from funny.training.fusion.fit_phrases import PhraseFitter
from funny.training.fusion.texts import SITCOMS, STAND_UP, TED, WHITE_HOUSE
from funny.training.laughter.own_labels import read_folder

BIG_BANG, SEINFELD, MELD = "The Big Bang Theory", "Seinfeld", "MELD"
# By the start of their files' names. Their subtitles are left out of the stand-up corpus.
COMEDIANS = {
    "AA_RN": "Aziz Ansari",
    "AJ_TP": "Anthony Jeselnik",
    "AW_BC": "Ali Wong",
    "CP_OTG": "Chelsea Peretti",
}
# Lines of each source and show. Encoding is what takes the time, so only a part is read.
TRAINING_LINES = {
    (SITCOMS, FRIENDS): 20_000,
    (SITCOMS, BIG_BANG): 4000,
    (SITCOMS, SEINFELD): 4000,
    (STAND_UP, None): 8000,
    (TED, None): 2600,
    (WHITE_HOUSE, None): 2200,
}
TRANSCRIPT_REPEATS = 1
VALIDATION_LINES = {
    (SITCOMS, FRIENDS): None,
    (STAND_UP, None): 2000,
    (TED, None): 700,
    (WHITE_HOUSE, None): 700,
}


class DefaultData:
    """Each part is read and encoded when it is first needed."""

    def __init__(self, folder: Path, encoders: Encoders, seed: int = 0) -> None:
        self.folder, self.encoders, self.seed = folder, encoders, seed
        self.corpora: dict[str, list[Episode]] = {}

    def episodes(self, source: str, show: str | None, split: Split) -> list[Episode]:
        if source not in self.corpora:
            self.corpora[source] = texts.read_source(self.folder, source)
        chosen = [e for e in self.corpora[source] if e.split == split and show in (None, e.show)]
        if source == STAND_UP:
            names = tuple(name.casefold() for name in COMEDIANS.values())
            return [episode for episode in chosen if not episode.name.casefold().startswith(names)]
        if source == SITCOMS and split == "train":  # The clips must be new to the words.
            clips = (clip for clip in read_utterances(self.folder / "meld") if clip.file)
            with_clips = {episode_name(FRIENDS, clip.season, clip.number) for clip in clips}
            return [episode for episode in chosen if episode.name not in with_clips]
        return chosen

    def lines(
        self, source: str, show: str | None, split: Split, most: int | None = None
    ) -> list[Example]:
        """As an analysis reads them."""
        examples = texts.as_served(self.episodes(source, show, split), most)
        return encoded([replace(example, source=source) for example in examples], self.encoders)

    @cached_property
    def phrases(self) -> PhraseFitter:
        episodes = [e for name in (SITCOMS, STAND_UP) for e in self.episodes(name, None, "train")]
        return PhraseFitter(texts.as_served(episodes), self.encoders)

    @cached_property
    def training(self) -> list[Example]:
        """Text alone. Transcripts are what users bring, so those of the comedians count again."""
        examples = [
            replace(example, genre=example.genre or texts.GENRE_OF[source])
            for (source, show), lines in TRAINING_LINES.items()
            for example in texts.for_training(
                self.episodes(source, show, "train"), lines, self.seed
            )
        ]
        transcripts = [
            replace(example, audio=(None,), vision=(None,), early_audio=(None,))
            for example in self.recorded
            if example.source != MELD
        ]
        fair = self.phrases.with_fair_hints(encoded(examples, self.encoders))
        return fair + TRANSCRIPT_REPEATS * transcripts

    @cached_property
    def validation(self) -> list[Example]:
        parts = (self.lines(*name, "validation", most) for name, most in VALIDATION_LINES.items())
        return [example for part in parts for example in part]

    @cached_property
    def recorded(self) -> list[Example]:
        """Stand-up through our own transcription and detector, and the clips of Friends."""
        examples = []
        for file in track(recordings_in(self.folder / "open-mic"), "Transcribing"):
            comedian = COMEDIANS[file.name.partition("_audio")[0]]
            lines = extract(Request(file), labelling.by_laughter, "laughter", self.encoders)
            examples += [
                replace(line, group=comedian, source=comedian, genre="stand-up") for line in lines
            ]
        segments = read_segments(self.folder / "meld", "meld")
        clips = labelling.from_segments([s for s in segments if s.split == "train"], self.encoders)
        return encoded(
            [*examples, *(replace(clip, source=MELD, genre="sitcom") for clip in clips)],
            self.encoders,
        )

    @cached_property
    def labelled_recordings(self) -> list[Example]:
        """The windows are cut by what the detector heard, as in serving; the labels only judge."""
        examples = []
        for item in read_folder(self.folder / "recordings"):
            label = partial(labelling.by_laughter, laughs=[Laugh(*span, 1) for span in item.laughs])
            lines = extract(Request(item.file), label, repr(item.laughs), self.encoders)
            examples += [replace(line, group=item.file.name) for line in lines]
        return encoded(examples, self.encoders)

    def trained_on(self) -> TrainedOn:
        """The phrase model reads every training episode, so all of them count."""
        known = TrainedOn()
        for source, episodes in self.corpora.items():
            for episode in (episode for episode in episodes if episode.split == "train"):
                known.add(episode.name, (cue.text for cue in episode.cues if source == SITCOMS))
        known.add(None, (example.text for example in self.recorded))
        return known
