"""`funny index`: analyse a folder of episodes into the library, here or on a Dask cluster."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from funny.core.credit import owners
from funny.core.errors import BadInput, FunnyError, ModelUnavailable
from funny.core.progress import track
from funny.core.records import Analysis, Request
from funny.corpora.episodes import Cue, Episode, episode_name, parse_name
from funny.files.folders import beside, recordings_in
from funny.library import snapshots, writer
from funny.library.catalogue import Card, own_card
from funny.library.reader import Library
from funny.library.scoring import was_trained_on
from funny.media.decoded_files import PREVIEW
from funny.media.recording import list_tracks, temporary_workspace
from funny.pipeline import saved
from funny.text import inputs

CONNECT_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    request: Request
    name: str
    fingerprint: str


@dataclass(frozen=True)
class Result:
    """All that a worker gives back; it never touches the library."""

    analysis: Analysis
    files: dict[str, bytes]
    trained_on: bool


@dataclass
class Outcome:
    dataset: str
    indexed: int = 0
    skipped: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # why, by file


def index(folder: Path, show: str, scheduler: str | None = None) -> Outcome:
    card, tasks = own_card(show := " ".join(show.split())), _tasks(folder, show)
    _warn_without_speakers(tasks)
    stored = Library().rows(
        "SELECT fingerprint FROM stored.episodes WHERE dataset = ?", [card.name]
    )
    done = {row["fingerprint"] for row in stored}
    todo = [task for task in tasks if task.fingerprint not in done]
    outcome = Outcome(card.name, skipped=len(tasks) - len(todo))
    results = _on_cluster(todo, scheduler) if scheduler else ((t, analyse(t)) for t in todo)
    for _, (task, result) in zip(track(todo, "Indexing"), results, strict=True):
        if isinstance(result, str):
            outcome.failed[str(task.request.file)] = result
            log.warning("Skipped %s. %s", task.request.file, result)
        else:
            _put(card, task, result)
            outcome.indexed += 1
    return outcome


def analyse(task: Task) -> Result | str:
    """What a worker does. A bad file gives its message; a missing model stops everything."""
    from funny.pipeline import analysing
    from funny.scoring import load_scorer

    try:
        with temporary_workspace(preview=True) as workspace:
            clip = analysing.analyze_in(workspace, task.request)
            analysis, folder = replace(clip.analysis, file=task.name), workspace.folder / "clip"
            saved.save_clip(replace(clip, analysis=analysis), folder)
            files = {PREVIEW: b""} | {file.name: file.read_bytes() for file in folder.iterdir()}
    except ModelUnavailable:
        raise
    except (FunnyError, OSError) as error:
        return str(error)
    texts = [moment.text for moment in analysis.moments]
    return Result(analysis, files, was_trained_on(load_scorer().seen, task.name, texts))


def _tasks(folder: Path, show: str) -> list[Task]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    tasks: dict[str, Task] = {}
    for file in recordings_in(folder.resolve()):
        place = file.relative_to(folder.resolve()).with_suffix("").as_posix()
        parts = parse_name(file.stem) or parse_name(place.replace("/", " "))
        name = episode_name(show, *parts[1:3]) if parts else place
        if name in tasks:  # two parts of one episode, or two copies
            name = f"{name} ({place}{file.suffix})"
        request = Request(
            file, beside(file, inputs.SUBTITLE_ENDINGS), beside(file, inputs.SCRIPT_ENDINGS)
        )
        stats = [f.stat() for f in (file, request.subtitles, request.script) if f]
        fingerprint = repr([name, *((stat.st_size, int(stat.st_mtime)) for stat in stats)])
        tasks[name] = Task(request, name, fingerprint)
    if not tasks:
        raise BadInput(f"{folder} holds no video or audio files.")
    return list(tasks.values())


def _warn_without_speakers(tasks: Sequence[Task]) -> None:
    for task in tasks:
        with suppress(FunnyError, OSError):
            texts = inputs.read_texts(task.request)
            if any(line.speaker for line in [*(texts.subtitles or ()), *(texts.script or ())]):
                return
    unless = ""
    with suppress(FunnyError):
        if list_tracks(tasks[0].request.file)["subtitles"]:
            unless = " unless the embedded subtitles have speaker tags"
    log.warning(
        "Nothing beside the episodes names the speakers, so there will be no character "
        "statistics%s. Put a script beside each one, as NAME.txt or NAME.html.",
        unless,
    )


def _on_cluster(tasks: Sequence[Task], scheduler: str) -> Iterator[tuple[Task, Result | str]]:
    """Dask runs a task again elsewhere if its worker dies."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise FunnyError("--scheduler needs the extra: pip install 'funny[cluster]'.") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise FunnyError(f"No Dask scheduler answers at {scheduler} ({error}).") from None
    with client:
        futures = {client.submit(analyse, task, pure=False): task for task in tasks}
        for future in as_completed(futures):
            try:
                result = future.result()
            except KilledWorker:
                result = "It killed every worker that tried it."
            future.release()
            yield futures[future], result


def _put(card: Card, task: Task, result: Result) -> None:
    analysis = result.analysis
    spoken = [moment for moment in analysis.moments if moment.speech]
    cues = tuple(
        Cue(m.text, bool(m.heard_laugh_seconds), m.heard_laugh_seconds, m.speaker, m.start, m.end)
        for m in spoken
    )
    places = owners([(moment.start, moment.window_end) for moment in spoken], analysis.laughs)
    _, season, number, _ = parse_name(task.name) or ("", None, None, "")
    title = (parse_name(task.request.file.stem) or (task.request.file.stem,))[-1]
    entry = writer.Entry(
        Episode(card.title, task.name, "test", cues, season, number, title),
        origin="detected",
        labelled=bool(analysis.laughs),
        laughs=[(x.start, x.end, n) for x, n in zip(analysis.laughs, places, strict=True)],
        files=result.files,
        fingerprint=task.fingerprint,
    )
    with snapshots.writing() as connection:
        writer.put_card(connection, card)
        first = writer.put_episodes(connection, card, [entry])[0] * writer.LINES_PER_EPISODE
        key = analysis.checkpoint or ""
        rows = [
            writer.score_row(key, first + n, m, result.trained_on) for n, m in enumerate(spoken)
        ]
        writer.put_scores(connection, rows)
        writer.delete_stray_scores(connection)
