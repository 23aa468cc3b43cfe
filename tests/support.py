"""Media, servers and mocks that the tests set up."""

import json
import os
import socket
import threading
import time
from contextlib import contextmanager
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import httpx
import numpy as np
import pytest
import uvicorn

from funny.core import sample
from funny.core.records import Request
from funny.media.decoded_files import SAMPLE_RATE as RATE
from funny.media.recording import Recording, temporary_workspace
from funny.media.soundtrack import AAC

RELEASED = Path(__file__).parent / "released" / "0.1.0"
SKETCH = sample.FOLDER / "smart-fridge.mp4"
SUBTITLES = SKETCH.with_suffix(".srt")
SCRIPT = "ANA: I read a book about gravity.\nBEN: Was it any good?\nANA: I couldn't put it down.\n"
HOSTILE = '<img src=x onerror="window.hacked=1">'


def need(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def written(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def sound_of(file, start=0, end=None):
    with temporary_workspace() as workspace:
        recording = Recording(Request(file), workspace)
        return recording.audio(start, end or recording.duration)


def noise(seconds, level=0.05, seed=0):
    return level * np.random.default_rng(seed).standard_normal(round(seconds * RATE), np.float32)


def blank_frames(seconds, size=(96, 64)):
    return [np.full((*size[::-1], 3), 120, np.uint8)] * round(10 * seconds)


def write_media(path, *sounds, frames=(), subtitles=None, metadata=None):
    """Each sound is a track, mono or (2, samples). There are ten frames a second."""
    with av.open(path, "w") as file:
        file.metadata.update(metadata or {})
        codec, options = ("pcm_s16le", {}) if path.suffix == ".wav" else ("aac", AAC)
        sounds = [np.atleast_2d(sound).astype(np.float32) for sound in sounds]
        layouts = [("mono", "stereo")[len(sound) - 1] for sound in sounds]
        tracks = [file.add_stream(codec, RATE, options, layout=layout) for layout in layouts]
        if len(frames):
            video = file.add_stream("libx264", 10, {"preset": "ultrafast", "crf": "16"})
            video.cctx.height, video.cctx.width = frames[0].shape[:2]
        if subtitles:
            with av.open(subtitles) as source:
                text = file.add_stream_from_template(source.streams[0])
                for packet in (p for p in source.demux() if p.size):
                    packet.stream = text
                    file.mux(packet)
        for number, picture in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, 10)
            file.mux(video.encode(frame))
        for track, sound, layout in zip(tracks, sounds, layouts, strict=True):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound), "fltp", layout)
            frame.sample_rate, frame.pts = RATE, 0
            file.mux([*track.encode(frame), *track.encode(None)])
        if len(frames):
            file.mux(video.encode(None))
    return path


class Server:
    """The app on a free port of this machine, in a thread."""

    def __init__(self, **options):
        from funny.web.application import create_app

        self.app = create_app(**options)
        self.jobs = self.app.state.site.jobs
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"
        self.http = httpx.Client(base_url=self.url, timeout=180, trust_env=False)

    def __enter__(self):
        config = uvicorn.Config(self.app, log_level="error", timeout_graceful_shutdown=1)
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([self.socket],), daemon=True)
        self.thread.start()
        wait_for(lambda: self.http.get("/api/status").json()["ready"], 600)
        return self

    def __exit__(self, *_):
        self.http.close()
        self.server.should_exit = True
        self.thread.join()


@contextmanager
def mock_server(answer):
    """`answer(method, path, headers, body)` gives a status, a body and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            sent = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, body, *headers = answer(self.command, self.path, self.headers, sent)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | dict(*headers)).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_GET = do_POST = do_HEAD = reply

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A client that gave up is part of some tests.
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
