"""A visitor's changes to a result, and the history that undoes them."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from funny.core.credit import credit_audience
from funny.core.errors import BadInput
from funny.core.records import Clip

MAX_UNDO = 200


@dataclass(frozen=True)
class Version:
    """Clips are immutable, so versions share whatever they have in common."""

    clip: Clip
    names: tuple[str, ...] = ()  # in the order of their keys, which a name keeps once it has one

    def with_clip(self, clip: Clip) -> Version:
        speakers = [moment.speaker for moment in clip.analysis.moments if moment.speaker]
        return Version(clip, tuple(dict.fromkeys([*self.names, *speakers])))


Change = Callable[[Version], Version]


@dataclass
class History:
    names: tuple[str, ...] = ()
    past: list[Version] = field(default_factory=list)
    undone: list[Version] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)  # one change at a time

    def present(self, clip: Clip) -> Version:
        return Version(clip, self.names).with_clip(clip)

    def recorded(self, change: Change) -> Change:
        def changed(version: Version) -> Version:
            result = change(version)
            if (result.clip.analysis, result.names) != (version.clip.analysis, version.names):
                self.past = [*self.past, version][-MAX_UNDO:]
                self.undone = []
            return result

        return changed

    def undo(self, version: Version) -> Version:
        return _moved(version, self.past, self.undone, "There is nothing to undo.")

    def redo(self, version: Version) -> Version:
        return _moved(version, self.undone, self.past, "There is nothing to redo.")


def named(version: Version, places: Collection[int], speaker: str) -> Version:
    """No score depends on a name, so this needs no model. An empty name clears the speaker."""
    analysis = version.clip.analysis
    moments = list(analysis.moments)
    for place in places:
        moments[place] = replace(moments[place], speaker=_tidy(speaker) or None)
    changed = replace(analysis, moments=tuple(moments))
    return version.with_clip(replace(version.clip, analysis=changed))


def renamed(version: Version, old: str, new: str) -> Version:
    """The new name takes the old one's key. Given a name that is in use, it joins the two."""
    new = _tidy(new)
    names = tuple(new if name == old else name for name in version.names if new or name != old)
    places = [place for place, m in enumerate(version.clip.analysis.moments) if m.speaker == old]
    return named(replace(version, names=names), places, new)


def with_audience(version: Version, audience: bool) -> Version:
    analysis = version.clip.analysis
    if not analysis.laughter_curve:
        raise BadInput("There is no sound to hear an audience in.")
    unheard = tuple(
        replace(moment, heard_laugh_seconds=None, heard_applause_seconds=None)
        for moment in analysis.moments
    )
    analysis = credit_audience(replace(analysis, audience=audience, moments=unheard))
    return version.with_clip(replace(version.clip, analysis=analysis))


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _moved(version: Version, source: list[Version], target: list[Version], refusal: str) -> Version:
    if not source:
        raise BadInput(refusal)
    target.append(version)
    return source.pop()
