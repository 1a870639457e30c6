"""Only this machine's own pages may use the app. Listening on loopback alone does not see to that."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 4 * 2**20
# Any port, since an SSH tunnel may change it.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> JSONResponse | None:
    headers = Headers(scope=scope)
    own = f"http://{headers.get('host', '')}"
    if not _LOCAL_HOST.fullmatch(headers.get("host", "")):  # another site's name, pointed at this machine
        return JSONResponse({"detail": "Open the app as localhost or 127.0.0.1."}, 403)
    # A link from elsewhere may open the first page, which holds no data.
    foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and scope["path"] != "/"
    if foreign or headers.get("origin", own) != own:
        return JSONResponse({"detail": "Only the app's own pages may use it."}, 403)
    if scope["method"] == "POST":
        if not headers.get("content-type", "").startswith("application/json"):
            return JSONResponse({"detail": "Decisions are sent as JSON."}, 415)
        if not (length := headers.get("content-length", "")).isdigit() or int(length) > LARGEST_BODY:
            return JSONResponse({"detail": "A request must state its length, of at most 4 MB."}, 413)
    return None
