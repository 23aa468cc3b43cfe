"""What a result's player plays: its preview, and the converted video if that has only stills."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from funny.core.errors import NotFound
from funny.media import conversion
from funny.web.site import PRIVATE, OwnJob, Site

router = APIRouter(prefix="/jobs/{token}")


@router.get("/preview.mp4")
def preview(job: OwnJob) -> FileResponse:
    if not job.clip.preview:
        raise NotFound("This analysis has no preview.")
    return FileResponse(job.clip.preview, headers=PRIVATE)


@router.post("/conversion")
async def convert(site: Site, job: OwnJob) -> dict[str, float]:
    """The page asks until the fraction is 1."""
    if not job.clip.preview:
        raise NotFound("This analysis has no preview.")
    return {"fraction": site.conversions.ask(job)}


@router.get("/video.mp4")
def video(job: OwnJob) -> FileResponse:
    if not (file := conversion.ready_video(job.clip)):
        raise NotFound("This video has not been converted.")
    return FileResponse(file, headers=PRIVATE)
