"""The app's addresses. What a request names is looked up in a table or a listing, and never joined to a path."""

import mimetypes
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.middleware.trustedhost import TrustedHostMiddleware

from mvad_names.decisions.records import Character, Name
from mvad_names.errors import UserError
from mvad_names.review import playback
from mvad_names.review.guard import SameOrigin
from mvad_names.review.session import MentionAnswer, Session
from mvad_names.review.state import MovieState
from mvad_names.review.view import View

STATIC = Path(__file__).with_name("static")
LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"]  # at any port, since an SSH tunnel may change it
LARGEST_BODY = 4 * 2**20
_KEEP = {"Cache-Control": "private, max-age=86400, immutable"}  # the address holds the token


class _Action(BaseModel):
    view: View


class Labelling(_Action):
    faces: Annotated[list[int], Field(min_length=1)]
    label: Name
    refused: list[int] = []


class Dividing(_Action):
    face: int
    parts: Annotated[dict[int, Name], Field(min_length=2)]


class Answering(_Action):
    answers: Annotated[list[MentionAnswer], Field(min_length=1)]


class Recasting(_Action):
    character: Character
    becomes: Character | None = None


class Undoing(_Action):
    decision: str


class Playing(BaseModel):
    movie: str
    token: str
    face: int | None = None
    clip: str | None = None


def create_app(session: Session, reviewer: str | None = None) -> FastAPI:
    """`reviewer` is the name that a new tab starts with; without one, it asks."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse a module
    app = FastAPI(openapi_url=None, debug=False, max_body_size=LARGEST_BODY)
    app.add_middleware(SameOrigin)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=LOCAL_HOSTS)  # not another site's name for this machine
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (UserError, RequestValidationError, OSError):
        app.add_exception_handler(kind, _explain)
    turn, encoding = threading.Lock(), threading.Lock()

    def answer(work: Callable[[], Any]) -> JSONResponse:
        with turn:
            return JSONResponse(work())

    def locate(shown: Playing) -> tuple[MovieState, playback.Window]:
        state = session.state(shown.movie, shown.token)
        state.movie.check([] if shown.face is None else [shown.face])
        return state, playback.window(state, shown.face, shown.clip)

    @app.get("/")
    def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/reviewer")
    def first_reviewer() -> Response:
        return JSONResponse({"name": reviewer})

    @app.get("/api/project")
    def project() -> Response:
        return answer(session.overview)

    @app.get("/api/progress")
    def progress(movie: str) -> Response:
        return answer(lambda: session.progress(movie))

    @app.get("/api/board")
    def board(view: Annotated[View, Query()]) -> Response:
        return answer(lambda: session.board(view))

    @app.get("/api/clip")
    def clip(shown: Annotated[Playing, Query()]) -> Response:
        return answer(lambda: playback.describe(*locate(shown)))

    @app.post("/api/label")
    def label(action: Labelling) -> Response:
        return answer(lambda: session.label(action.view, action.faces, action.label, action.refused))

    @app.post("/api/divide")
    def divide(action: Dividing) -> Response:
        return answer(lambda: session.divide(action.view, action.face, action.parts))

    @app.post("/api/mentions")
    def mentions(action: Answering) -> Response:
        return answer(lambda: session.answer(action.view, action.answers))

    @app.post("/api/foresee")
    def foresee(action: Answering) -> Response:
        return answer(lambda: session.foresee(action.view, action.answers))

    @app.post("/api/cast")
    def cast(action: Recasting) -> Response:
        return answer(lambda: session.recast(action.view, action.character, action.becomes))

    @app.post("/api/undo")
    def undo(action: Undoing) -> Response:
        return answer(lambda: session.undo(action.view, action.decision))

    @app.post("/api/apply")
    def apply() -> Response:
        with turn:
            session.runner.start()
        return applying()

    @app.get("/api/apply")
    def applying() -> Response:
        return JSONResponse(session.runner.status())

    @app.get("/media/face")
    def portrait(movie: str, token: str, face: int) -> Response:
        if not (state := session.states.get(token)):  # pictures of an open movie do not wait their turn
            with turn:
                state = session.state(movie, token)
        state.movie.check([face])
        return Response(state.movie.portrait(face), media_type="image/jpeg", headers=_KEEP)

    @app.get("/media/clip")
    def video(shown: Annotated[Playing, Query()]) -> Response:
        with turn:
            state, window = locate(shown)
        with encoding:
            file = playback.render(window, state.movie.snapshot.root, session.project.source, session.snapshots.scratch)
        return FileResponse(file, media_type="video/mp4")

    @app.get("/media/captions")
    def named_captions(name: str) -> Response:
        if not (file := session.runner.named_files().get(name)):
            raise UserError("The last run wrote no such caption file.")
        return FileResponse(file, media_type="application/octet-stream", filename=file.name)

    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]}: {fault['msg']}."}, 422)
    if isinstance(error, OSError):
        return JSONResponse({"detail": f"{error.strerror}. Earlier decisions are safe; mend that, then retry."}, 507)
    return JSONResponse({"detail": str(error)}, 409)
