"""The decoder's second pass: one frame a second for the model, and the videos for the page."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import av

from funny.media import container as media
from funny.media import writers
from funny.media.colours import StandardRange
from funny.media.decoded_files import PREVIEW, SECONDS, STILLS, whole_seconds
from funny.media.sampling import Sampler
from funny.media.writers import Copied, Encoded, Preview, Recipe

SKIPPING_CODECS = ("h264", "hevc")  # They say of each frame whether another refers to it.

OnProgress = Callable[[float], None]


def extract_picture(
    on_progress: OnProgress,
    *,
    may_copy: bool,
    has_plain_sound: bool,
    key_frames: list[float] | None,
    **options: Any,
) -> dict[str, bool]:
    """A track that turns out to be unsound is decoded again, with no short cuts."""
    (Path(options["folder"]) / SECONDS).write_bytes(b"")
    plain = quick = Recipe("stills" if may_copy else "encoded")
    if may_copy:
        quick = Recipe("copied" if writers.can_copy(options["path"]) else "stills", has_plain_sound)

    def result(recipe: Recipe, damaged: bool) -> dict[str, bool]:
        has_stills = recipe.picture == "stills" and options["picture_end"] > 0
        return {"damaged": damaged, "stills": has_stills}

    if quick != plain or key_frames:
        with suppress(av.FFmpegError):
            if not _pass(on_progress, quick, key_frames, **options):
                return result(quick, damaged=False)
    return result(plain, damaged=_pass(on_progress, plain, None, **options))


def _pass(
    on_progress: OnProgress,
    recipe: Recipe,
    key_frames: list[float] | None,
    *,
    path: str,
    folder: str,
    audio_index: int | None,
    picture_end: float,
    with_preview: bool,
    max_minutes: float,
) -> bool:
    """Whether the file is damaged."""
    with ExitStack() as stack:
        container = stack.enter_context(media.open_media(path))
        video: Any = media.picture_stream(container) if picture_end else None
        audio = container.streams[audio_index] if with_preview and audio_index is not None else None
        walk, standard, files = media.Walk(container, max_minutes), StandardRange(), Path(folder)
        preview = Preview(files / PREVIEW, walk, video, audio, recipe) if with_preview else None
        track = preview.video if preview else None
        encoded = track if isinstance(track, Encoded) and recipe.picture == "encoded" else None
        stills = track if isinstance(track, Encoded) and recipe.picture == "stills" else None
        if track and not stills:
            stills = writers.stills(stack.enter_context(av.open(files / STILLS, "w")), video)
        times = key_frames or whole_seconds(picture_end)
        aspect = writers.pixel_aspect(video) if video else 1
        sampler = stack.enter_context(closing(Sampler(files, times, aspect, standard, stills)))
        decode = _decoder(walk, video, key_frames, every_frame=bool(encoded))

        def hold(frame: av.VideoFrame, until: float) -> None:
            sampler.hold(frame, until)
            if encoded:
                encoded.hold(standard(frame), until)

        shown, now, heard = None, 0.0, 0.0
        for packet in walk.packets([video, audio]):
            if packet.stream is video:
                for frame in decode(packet):
                    now = max(now, walk.time(frame) or 0)
                    if shown:
                        hold(shown, now)
                    else:
                        sampler.begin(now)
                    sampler.hold(frame, now + 0.002)  # The next key frame may be far off.
                    shown = frame
                if isinstance(track, Copied):
                    track.add(packet)
            elif preview:
                heard = walk.time(packet) or heard
                preview.add_sound(packet)
            # Past the end of the picture, only the sound shows that decoding goes on.
            has_ended = sampler.is_done or now >= picture_end - 1
            on_progress(max(now, heard) if has_ended else now)
        if shown:
            hold(shown, picture_end)
        if preview:
            preview.close()
        if stills and stills is track:
            shutil.copyfile(files / PREVIEW, files / STILLS)
        elif stills:
            stills.close()
        return walk.damaged or bool(video and not shown)


def _decoder(
    walk: media.Walk, video: Any, key_frames: Sequence[float] | None, *, every_frame: bool
) -> Callable[[Any], list[av.VideoFrame]]:
    """From a packet of the video to its frames, with as little work as the pass allows."""
    if video:
        video.cctx.thread_count = writers.THREADS
        video.cctx.thread_type = "SLICE" if key_frames and not every_frame else "AUTO"
    wanted = set(key_frames or ())

    def key_frame_alone(packet: Any) -> list[av.VideoFrame]:
        if not packet.is_keyframe or walk.time(packet) not in wanted:
            return []
        frames = walk.decode(packet) or video.decode(None)
        video.cctx.flush_buffers()
        walk.damaged |= not frames  # Some streams refresh their picture bit by bit instead.
        for frame in frames:
            frame.time_base = packet.time_base
        return frames

    def without_unused(packet: Any) -> list[av.VideoFrame]:
        video.cctx.skip_frame = "DEFAULT" if _is_needed(packet, walk) else "NONREF"
        return walk.decode(packet)

    if every_frame:
        return walk.decode
    return key_frame_alone if key_frames else without_unused


def _is_needed(packet: Any, walk: media.Walk) -> bool:
    """Whether it may be on show at a whole second. Others matter only as references."""
    start = walk.time(packet)
    if start is None or not packet.duration or packet.stream.name not in SKIPPING_CODECS:
        return True
    return (0.002 - start) % 1 < 2 * packet.duration * float(packet.time_base)
