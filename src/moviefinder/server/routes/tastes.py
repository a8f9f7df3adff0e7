"""Recommendations, and the preferences and viewing history that they rest on."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from moviefinder.errors import InputError
from moviefinder.files.spreadsheets import Format
from moviefinder.recommend.request import MAX_LIMIT
from moviefinder.server import replies
from moviefinder.server.routes.common import Finder, User, listed
from moviefinder.tastes.store import Kind
from moviefinder.titles.matcher import film_json

router = APIRouter(tags=["Recommendations"])

_SHEETS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


class Preference(BaseModel):
    film: str = Field(description="A film's id or title.", max_length=500, examples=["Alien"])
    preference: Kind
    remove: bool = False


class Correction(BaseModel):
    title: str = Field(description="An imported row's title, or its film's id.", max_length=500)
    film: str | None = Field(description="A title, id or link; null for no film.", max_length=500)


@router.get("/recommendations", response_model=list[replies.Candidate])
def recommend(
    finder: Finder,
    user: User,
    like: Annotated[str | None, Query(description="A film's id or title.", max_length=500)] = None,
    trending: bool = False,
    wishes: Annotated[str, Query(description='Such as "a 90s comedy".', max_length=500)] = "",
    limit: Annotated[int | None, Query(ge=1, le=MAX_LIMIT)] = None,
) -> Response:
    """What to watch: for you, like one film, or trending. The reasons are in `evidence`."""
    advice = finder.recommendations(user.name)
    if like is not None and trending:
        raise InputError("Give either like or trending, not both.")
    if like is not None:
        return listed(advice.similar(like, limit, wishes))
    return listed(advice.trending(limit, wishes) if trending else advice.for_me(limit, wishes))


@router.get("/preferences", response_model=list[replies.Taste])
def list_preferences(finder: Finder, user: User) -> Response:
    """The films that you have marked or imported, the latest first."""
    return JSONResponse(finder.history(user.name).list())


@router.post("/preferences", response_model=replies.Marked)
def update_preference(body: Preference, finder: Finder, user: User) -> Response:
    """Mark a film, or with `remove` take the mark off. Liked and disliked replace each other."""
    advice = finder.recommendations(user.name)
    return JSONResponse(advice.update_preference(body.film, body.preference, body.remove))


@router.post("/preferences/undo")
def undo_preference(finder: Finder, user: User) -> replies.Undone:
    """Take back the last mark or import."""
    return replies.Undone(undone=finder.recommendations(user.name).undo())


@router.delete("/preferences", status_code=204)
def erase_preferences(finder: Finder, user: User) -> None:
    """Forget all your marks and imports for good."""
    finder.recommendations(user.name).erase()


@router.post(
    "/history", response_model=replies.ImportReport, openapi_extra={"requestBody": _FILE_BODY}
)
async def import_history(
    request: Request,
    finder: Finder,
    user: User,
    name: Annotated[str, Query(description="The file's name.", max_length=200)] = "history.csv",
    kind: Annotated[Kind | None, Query(description="What a plain list's films are.")] = None,
    encoding: Annotated[str | None, Query(description="Such as cp1251.", max_length=40)] = None,
    profile: Annotated[str | None, Query(description="One of Netflix's.", max_length=200)] = None,
) -> Response:
    """Import a viewing history, all or nothing. The body is the file itself."""
    file = (name, await request.body())
    read = finder.history(user.name).import_file
    report = await run_in_threadpool(read, file, kind, encoding=encoding, profile=profile)
    return JSONResponse(report.to_json())


@router.post("/history/corrections", response_model=replies.Named | None)
def correct_history(body: Correction, finder: Finder, user: User) -> Response:
    """Change the film that an imported row stands for, and give that film."""
    film = finder.history(user.name).correct(body.title, body.film)
    return JSONResponse(film_json(film) if film else None)


@router.get(
    "/history/export",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _SHEETS.values()}}},
)
def export_history(finder: Finder, user: User, form: Format = "csv") -> Response:
    """Your history as a spreadsheet that the import reads back."""
    headers = {"Content-Disposition": f'attachment; filename="history.{form}"'}
    return Response(finder.history(user.name).export(form), 200, headers, _SHEETS[form])
