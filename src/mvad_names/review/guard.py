"""Only the app's own pages may use it. Listening on loopback alone does not see to that."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class SameOrigin:
    """Starlette's CORS middleware would hide an answer from another site's page, but still act on its request."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refused = scope["type"] == "http" and _is_foreign(scope)
        app = JSONResponse({"detail": "Only the app's own pages may use it."}, 403) if refused else self._app
        await app(scope, receive, send_with_headers)


def _is_foreign(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    own = f"http://{headers.get('host', '')}"
    # A link from elsewhere may open the first page, which holds no data.
    elsewhere = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and scope["path"] != "/"
    return elsewhere or headers.get("origin", own) != own
