"""The app's addresses. Media are asked for by face number, so no request ever names a file."""

import mimetypes
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, NonNegativeInt

from mvad_names.decisions.records import Name
from mvad_names.errors import UserError
from mvad_names.review import playback
from mvad_names.review.guard import Guard
from mvad_names.review.movie import Movie
from mvad_names.review.session import Session, View

STATIC = Path(__file__).with_name("static")
_KEEP = {"Cache-Control": "private, max-age=86400, immutable"}  # the address holds the edition


class _Action(BaseModel):
    view: View


class Labelling(_Action):
    faces: Annotated[list[int], Field(min_length=1)]
    label: Name
    rejected: list[int] = []


class Splitting(_Action):
    face: int
    parts: Annotated[dict[int, Name], Field(min_length=2)]


class Correcting(_Action):
    clip: str
    caption: int
    text: str
    start: NonNegativeInt
    end: NonNegativeInt
    person: bool = True
    character: Name | None = None


class Undoing(_Action):
    decision: str


def create_app(session: Session, source: Path, reviewer: str | None = None) -> FastAPI:
    """`reviewer` is the name that a new tab starts with; without one, it asks."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse a module
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (UserError, RequestValidationError, OSError):
        app.add_exception_handler(kind, _explain)
    turn, encoding = threading.Lock(), threading.Lock()

    def answer(work: Callable[[], Any]) -> JSONResponse:
        with turn:
            return JSONResponse(work())

    def holder(movie: str, edition: str, face: int) -> Movie:
        if not (desk := session.desks.get(edition)):  # pictures of an open movie do not wait their turn
            with turn:
                desk = session.desk(movie, edition)
        desk.movie.check([face])
        return desk.movie

    @app.get("/")
    def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/reviewer")
    def first_reviewer() -> Response:
        return JSONResponse({"name": reviewer})

    @app.get("/api/project")
    def project() -> Response:
        return answer(session.project)

    @app.get("/api/progress")
    def progress(movie: str) -> Response:
        return answer(lambda: session.progress(movie))

    @app.get("/api/board")
    def board(view: Annotated[View, Query()]) -> Response:
        return answer(lambda: session.board(view))

    @app.get("/api/clip")
    def clip(movie: str, edition: str, face: int) -> Response:
        holder(movie, edition, face)
        return answer(lambda: playback.describe(session.desk(movie, edition), face))

    @app.post("/api/label")
    def label(action: Labelling) -> Response:
        return answer(lambda: session.label(action.view, action.faces, action.label, action.rejected))

    @app.post("/api/split")
    def split(action: Splitting) -> Response:
        return answer(lambda: session.split(action.view, action.face, action.parts))

    @app.post("/api/mention")
    def mention(action: Correcting) -> Response:
        return answer(lambda: session.correct(action.view, **action.model_dump(exclude={"view"})))

    @app.post("/api/undo")
    def undo(action: Undoing) -> Response:
        return answer(lambda: session.undo(action.view, action.decision))

    @app.get("/media/face")
    def portrait(movie: str, edition: str, face: int) -> Response:
        return Response(holder(movie, edition, face).portrait(face), media_type="image/jpeg", headers=_KEEP)

    @app.get("/media/clip")
    def video(movie: str, edition: str, face: int) -> Response:
        held = holder(movie, edition, face)
        shown = playback.window(held, face)
        with encoding:
            file = playback.render(shown, held.edition.root, source, session.editions.scratch)
        return FileResponse(file, media_type="video/mp4")

    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]}: {fault['msg']}."}, 422)
    if isinstance(error, OSError):
        return JSONResponse({"detail": f"{error.strerror}. Earlier decisions are safe; mend that, then retry."}, 507)
    return JSONResponse({"detail": str(error)}, 409)
