"""Compare film titles with the catalogue, with a list or with each other."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from moviefinder.server import replies
from moviefinder.server.routes.common import Finder

router = APIRouter(prefix="/compare", tags=["Titles"])


class Item(BaseModel):
    name: str
    quantity: int = Field(1, ge=1, strict=True)


class Order(BaseModel):
    expected_items: list[Item] = Field(examples=[[{"name": "The Matrix", "quantity": 2}]])
    detected_items: list[Item] = Field(examples=[[{"name": "matrix, the", "quantity": 2}]])


class Inventory(BaseModel):
    items: list[str] = Field(examples=[["Jurasic Park", "Alien (1979)"]])
    inventory: list[str] | None = Field(None, description="The catalogue, if left out.")


class Pair(BaseModel):
    text1: str = Field(examples=["Se7en"])
    text2: str = Field(examples=["Seven (1995)"])
    context: str | None = None


@router.post("/order", response_model=replies.OrderComparison)
def compare_order(body: Order, finder: Finder) -> Response:
    """Whether the detected items are the expected ones, in the same quantities."""
    return JSONResponse(finder.compare.order(**body.model_dump()))


@router.post("/inventory", response_model=replies.InventoryComparison)
def compare_inventory(body: Inventory, finder: Finder) -> Response:
    """Each name's match in a list, or in the catalogue."""
    return JSONResponse(finder.compare.inventory(body.items, body.inventory))


@router.post("/semantic", response_model=replies.PairComparison)
def compare_semantic(body: Pair, finder: Finder) -> Response:
    """Whether two texts name the same film."""
    return JSONResponse(finder.compare.semantic(body.text1, body.text2, body.context))
