"""What the operations share."""

import json
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import JSONResponse

from moviefinder.finder import MovieFinder
from moviefinder.search.candidates import Candidates
from moviefinder.server.access import Caller


# These are asynchronous only to spare FastAPI a hop to a thread.
async def _finder(request: Request) -> MovieFinder:
    finder: MovieFinder = request.app.state.finder
    return finder


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Finder = Annotated[MovieFinder, Depends(_finder)]
User = Annotated[Caller, Depends(_caller)]


def listed(candidates: Candidates) -> JSONResponse:
    """The same bare list that the commands print, so the notices travel in a header."""
    return JSONResponse(candidates, headers={"Notices": json.dumps([*candidates.notices])})
