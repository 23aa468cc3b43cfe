import io
import tarfile
from dataclasses import replace

from safetensors.numpy import save

from funny.core.records import Analysis, Laugh, Moment, Shares
from funny.core.settings import settings
from funny.library import analysed, clips
from funny.media.decoded_files import PREVIEW
from funny.pipeline import saved
from funny.runtime.downloads import checkpoint_key

EPISODE = "# ANA\n1.0\n=1+1 is 100% true\n2.0\n2.1\n**LOL**\n# BEN\n3.0\nIt’s NOT.\n4.0\n"


def sizes(library):
    return {row["name"]: (row["episodes"], row["lines"]) for row in library.datasets()}


def archive(name, text):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        (member := tarfile.TarInfo(name)).size = len(text.encode())
        tar.addfile(member, io.BytesIO(text.encode()))
    return file.getvalue()


def analyse_without_models(request, episode, title):
    """Stands in for `analysed.analyse`. Each row of the file is a line; the last is funny."""
    moments = tuple(
        Moment(n, n + 1, text, None, True, n + 1, 0.5, 1, Shares(0, 0, 1), heard_laugh_seconds=0)
        for n, text in enumerate(request.file.read_text().splitlines())
    )
    moments = (*moments[:-1], replace(moments[-1], heard_laugh_seconds=1))
    laugh, key = Laugh(len(moments), len(moments) + 1, 1), checkpoint_key(settings().checkpoint)
    analysis = Analysis(title, laugh.end, laughs=(laugh,), moments=moments, checkpoint=key)
    files = {PREVIEW: b"", saved.TOKENS: save({}), saved.ANALYSIS: saved.to_json(analysis).encode()}
    return analysed.Result(analysis, files, trained_on=False)


def stored_analysis(library, **address):
    stored = clips.to_open(library, **address)
    return clips.with_speakers(library, stored.episode_id, saved.open_clip(stored.folder)).analysis
