"""Keep the address's `page`, which is Explore's, from Gradio, which takes it for one of its own."""

from fastapi import APIRouter
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams
from starlette.routing import Match
from starlette.types import Receive, Scope, Send


class _WithPage(APIRoute):
    """Matches only an address with `page`, and routes it again without."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if "page" not in QueryParams(scope.get("query_string", b"")):
            return Match.NONE, {}
        return super().matches(scope)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = QueryParams(scope["query_string"]).multi_items()
        others = QueryParams([(name, value) for name, value in given if name != "page"])
        await scope["app"].router({**scope, "query_string": str(others).encode()}, receive, send)


router = APIRouter(route_class=_WithPage)


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
def front_page() -> None:
    """Gradio answers it."""
