"""Every error becomes a status and one sentence, wherever in a request it arises."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from funny.core import errors
from funny.core.settings import settings
from funny.server.jobs import for_visitor
from funny.web.guard import refusal

STATUS_CODES = {
    errors.BadInput: 422,
    errors.NotFound: 404,
    errors.LimitExceeded: 413,
    errors.Cancelled: 409,
    errors.Busy: 503,
    errors.DiskFull: 503,
    errors.ModelUnavailable: 503,
}


def install(app: FastAPI) -> None:
    """It covers the routes, and the middleware that has been added so far."""
    app.add_middleware(_Refusing)
    app.exception_handler(RequestValidationError)(_refuse_field)
    app.exception_handler(400)(_refuse_form)


class _Refusing:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_answered = False

        async def noting(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            await self.app(scope, receive, noting)
        except Exception as error:
            if has_answered or scope["type"] != "http":
                raise
            await _refuse(error)(scope, receive, send)


def _refuse(error: Exception) -> JSONResponse:
    if isinstance(error, ClientDisconnect):
        error = errors.Cancelled("Cancelled.")
    shown = for_visitor(error)
    return refusal(STATUS_CODES.get(type(shown), 500), str(shown))


def _refuse_field(_: Request, error: RequestValidationError) -> JSONResponse:
    return refusal(422, f"The field {error.errors()[0]['loc'][-1]} is missing or not valid.")


def _refuse_form(_: Request, error: HTTPException) -> JSONResponse:
    """FastAPI makes a 400 of whatever goes wrong while it reads a form."""
    if isinstance(error.__cause__, errors.FunnyError | OSError):
        return _refuse(error.__cause__)
    if "exceeded maximum size" in error.detail:
        limit = settings().max_text_mb
        return refusal(413, f"A field is larger than the limit of {limit:g} MB for text.")
    return refusal(422, "The request is not a form that can be read.")
