"""`funny index`: analyse a folder of episodes into the library, here or on a Dask cluster."""

import hashlib
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from funny.core.errors import BadInput, FunnyError, ModelUnavailable, is_disk_full
from funny.core.progress import track
from funny.core.records import Request
from funny.corpora.episodes import Episode
from funny.files.atomic import whole_folder
from funny.files.folders import beside, recordings_in
from funny.library import analysed, snapshots, writer
from funny.library.analysed import Result
from funny.library.catalogue import OWN_SOURCE, Card, own_card
from funny.library.episode_names import episode_at
from funny.library.fingerprints import Fingerprint
from funny.library.reader import Library, Row
from funny.media.recording import list_tracks
from funny.pipeline import saved
from funny.text import inputs

CONNECT_SECONDS = 10
SAVE_EVERY_SECONDS = 1800  # Saving copies the library, so results wait on disk in between.
TRAINED_ON = "trained-on"  # an empty file, beside a waiting result

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    request: Request
    episode: Episode  # without its cues
    fingerprint: str


@dataclass
class Outcome:
    dataset: str
    indexed: int = 0
    skipped: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # why, by file


def index(folder: Path, show: str, scheduler: str | None = None) -> Outcome:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    snapshots.check_writable()
    card = _card(library := Library(), " ".join(show.split()))
    outcome = Outcome(card.name)
    tasks, moved = _plan(library, card, folder.resolve(), outcome)
    _warn_without_speakers(tasks)
    ready = [task for task in tasks if _waiting(card, task).exists()]  # from a run that was killed
    todo = [task for task in tasks if task not in ready]
    outcome.indexed, due = len(ready), time.monotonic() + SAVE_EVERY_SECONDS
    results = _on_cluster(todo, scheduler) if scheduler else ((t, analyse(t)) for t in todo)
    try:
        for _, (task, result) in zip(track(todo, "Indexing"), results, strict=True):
            if isinstance(result, str):
                _fail(outcome, task.request.file, result)
                continue
            _set_aside(_waiting(card, task), result)
            ready.append(task)
            outcome.indexed += 1
            if time.monotonic() > due:
                _save(card, ready, moved)
                ready, moved, due = [], {}, time.monotonic() + SAVE_EVERY_SECONDS
    finally:
        _save(card, ready, moved)
    return outcome


def analyse(task: Task) -> Result | str:
    """What a worker does. A bad file gives its message; no model or no space stops all."""
    try:
        return analysed.analyse(task.request, task.episode, task.episode.name)
    except ModelUnavailable:
        raise
    except (FunnyError, OSError) as error:
        if is_disk_full(error):
            raise
        return str(error)


def _card(library: Library, show: str) -> Card:
    """A show keeps the dataset and the spelling that it was first indexed with."""
    card = own_card(show)
    for known in library.rows("FROM datasets WHERE source = ?", [OWN_SOURCE]):
        if own_card(known["title"]).name == card.name:
            return replace(card, name=known["name"], title=known["title"])
    return card


def _plan(
    library: Library, card: Card, folder: Path, outcome: Outcome
) -> tuple[list[Task], dict[int, Episode]]:
    """What to analyse, and by their ids the episodes whose files now give another number."""
    if not (files := recordings_in(folder)):
        raise BadInput(f"{folder} holds no video or audio files.")
    stored = library.rows("FROM stored.episodes WHERE dataset = ?", [card.name])
    taken = {row["name"].casefold() for row in stored}
    recordings: dict[str, list[tuple[Request, Episode, Fingerprint]]] = {}  # with their copies
    for file in files:
        texts = beside(file, inputs.SUBTITLE_ENDINGS), beside(file, inputs.SCRIPT_ENDINGS)
        try:
            mark = Fingerprint.of(request := Request(file, *texts))
        except OSError as error:
            _fail(outcome, file, str(error))
            continue
        found = request, episode_at(file, folder, card.title), mark
        recordings.setdefault(mark.keys[0], []).append(found)
    tasks, moved = [], {}
    for copies in recordings.values():
        request, episode, mark = max(copies, key=lambda c: (len(c[2].keys), bool(c[1].number)))
        outcome.skipped += len(copies) - 1
        known = _known(stored, mark, episode.name)
        if not known:
            tasks.append(Task(request, _under_free_name(episode, taken, request), mark.text))
            continue
        stored.remove(known)
        if _is_renumbered(known, episode):
            episode = moved[known["episode_id"]] = _under_free_name(episode, taken, request)
        else:
            place = {"season": known["season"], "number": known["episode"]}
            episode = replace(episode, name=known["name"], title=known["title"], **place)
        if mark.has_new_texts(known["fingerprint"]):
            tasks.append(Task(request, episode, mark.text))
        else:
            outcome.skipped += 1
    return tasks, moved


def _known(stored: Sequence[Row], mark: Fingerprint, name: str) -> Row | None:
    """The episode that this recording is. Version 0.1.0's marks may fit several."""
    fitting = [row for row in stored if mark.has_recording_of(row["fingerprint"], name)]
    namesakes = [row for row in fitting if row["name"].casefold() == name.casefold()]
    return next(iter(namesakes or fitting), None)


def _is_renumbered(known: Row, episode: Episode) -> bool:
    place = episode.season, episode.number
    return episode.number is not None and place != (known["season"], known["episode"])


def _under_free_name(episode: Episode, taken: set[str], request: Request) -> Episode:
    """A different recording never replaces one of the same name. The name is added to `taken`."""
    names = (episode.name if n == 1 else f"{episode.name} ({n})" for n in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    if name != episode.name:
        log.warning(
            "Another recording is called %s, so %s is %s.", episode.name, request.file, name
        )
    taken.add(name.casefold())
    return replace(episode, name=name)


def _fail(outcome: Outcome, file: Path, reason: str) -> None:
    outcome.failed[str(file)] = reason
    log.warning("Skipped %s. %s", file, reason)


def _warn_without_speakers(tasks: Sequence[Task]) -> None:
    if not tasks:
        return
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
        "statistics%s. Put a script beside each one, as NAME.txt or NAME.html, or name them "
        "afterwards on the Explore tab.",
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


def _waiting(card: Card, task: Task) -> Path:
    """Where a result lies until it is saved."""
    key = hashlib.sha256(f"{card.name} {task.fingerprint}".encode()).hexdigest()[:32]
    return snapshots.folder() / "waiting" / key


def _set_aside(folder: Path, result: Result) -> None:
    with whole_folder(folder) as draft:
        for name, content in result.files.items():
            (draft / name).write_bytes(content)
        if result.trained_on:
            (draft / TRAINED_ON).touch()


def _entry(folder: Path, task: Task) -> writer.Entry:
    files = {file.name: file.read_bytes() for file in sorted(folder.iterdir())}
    trained_on = files.pop(TRAINED_ON, None) is not None
    result = Result(saved.read_analysis(folder / saved.ANALYSIS), files, trained_on)
    return replace(analysed.entry(task.episode, result), fingerprint=task.fingerprint)


def _save(card: Card, tasks: Sequence[Task], moved: dict[int, Episode]) -> None:
    if not tasks and not moved:
        return
    with snapshots.writing() as connection:
        writer.put_card(connection, card)
        for episode_id, episode in moved.items():
            writer.move_episode(connection, episode_id, episode)
        writer.put_episodes(connection, card, (_entry(_waiting(card, t), t) for t in tasks))
        writer.delete_stray_scores(connection)
    for task in tasks:
        shutil.rmtree(_waiting(card, task))
