"""The Analyse tab's "Why this score?": try other inputs, look inside, and correct a line."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse

from funny.core.records import MODALITIES, Moment
from funny.display import markup, moment, why
from funny.display.markup import escape
from funny.runtime.model_thread import in_turn
from funny.web.site import MomentIndex, OwnJob, Site

SHOWN_SECONDS = 8

router = APIRouter(prefix="/jobs/{token}/moments/{index}", default_response_class=HTMLResponse)

Text = Annotated[str, Form()]


@router.get("/why")
def panel(job: OwnJob, index: MomentIndex) -> str:
    chosen, base = job.clip.analysis.moments[index], f"jobs/{job.token}/moments/{index}"
    switches = "".join(
        markup.checkbox("use", f'<i class="{name}"></i>{name.title()}', True, name)
        for name in MODALITIES
        if getattr(chosen.shares, name)
    )
    return f"""<div class="columns">
<form action="{base}/what-if" method="post" data-live data-into="#what-if">
  <div class="controls">{switches}</div>
  <label>Words
    <textarea name="text" rows="2" maxlength="1000">{escape(chosen.text)}</textarea></label>
  <div class="controls">
    <label>Speaker
      <input name="speaker" maxlength="60" value="{escape(chosen.speaker or "")}"></label>
    <button formaction="{base}/correct" data-changes-job>Save as a correction</button></div>
  <small>Trying changes nothing. A correction changes the transcript, scores and exports.</small>
</form>
<div id="what-if" aria-live="polite">{_comparison(chosen.score, chosen)}</div></div>
<div data-load="{base}/inside"></div>"""


@router.post("/what-if")
def what_if(
    job: OwnJob,
    index: MomentIndex,
    text: Text = "",
    use: Annotated[list[str] | None, Form()] = None,
) -> str:
    def work() -> str:
        from funny.scoring import explain

        changed = explain.what_if(clip := job.clip, index, text, use or ())
        return _comparison(clip.analysis.moments[index].score, changed)

    return in_turn(work)


@router.post("/correct")
def correct(
    site: Site, job: OwnJob, index: MomentIndex, text: Text = "", speaker: Text = ""
) -> Response:
    site.follow_up.correct(job, index, text, speaker)
    return Response()


@router.get("/inside")
def inside(job: OwnJob, index: MomentIndex) -> str:
    def work() -> str:
        from funny.media import prosody
        from funny.scoring import explain

        clip = job.clip
        names, cross, own = explain.attention_maps(clip, index)
        end = clip.analysis.moments[index].window_end
        sound = clip.preview and prosody.measure(clip.preview, max(0, end - SHOWN_SECONDS), end)
        maps = [why.sound(*sound)] if sound else []
        maps.append(why.attention("Cross-attention: the pie sums its columns", names, cross))
        maps.append(why.attention("Self-attention, after the fusion", names, own))
        charts = "".join(f"<div>{part}</div>" for part in maps)
        return f"""{why.words(explain.word_weights(clip, index))}
<div class="columns narrow">{charts}</div>
<small>The model hears this sound with its laughs cut out. Each input has four tokens.
 Those of sound and picture reach from the last moment (1) to the
whole window (4); those of the text are its first half, second half, last words and end.</small>"""

    return in_turn(work)


def _comparison(before: float, changed: Moment) -> str:
    now = markup.verdict(
        "predicted", "With these inputs", f"{changed.score:.0%}", "chance of a laugh"
    )
    was = markup.verdict("", "As analysed", f"{before:.0%}", "chance of a laugh")
    reasons = moment.pie(changed.shares) + moment.effects(changed)
    return f'<div class="verdicts">{now}{was}</div><div class="reasons">{reasons}</div>'
