"""The shapes of the API's answers, as OpenAPI publishes them.

The facade's JSON is sent as it is. The contract test holds it to these shapes.
"""

from typing import Literal

from pydantic import BaseModel, Field

from moviefinder.understanding.memory import Phase, Understood

MatchType = Literal["exact", "semantic", "none"]


class Problem(BaseModel):
    error: str = Field(description="The kind, such as not_found or rate_limited.")
    message: str = Field(description="The cause and the fix, fit to show to a user.")


class Watch(BaseModel):
    region: str
    link: str | None
    stream: list[str]
    rent: list[str]
    buy: list[str]


class Facts(BaseModel):
    directors: list[str]
    cast: list[str]
    roles: dict[str, str] = Field(default={}, description="By actor, the character; from TMDB.")
    genres: list[str]
    countries: list[str]
    languages: list[str]
    runtime: int | None = Field(description="In minutes.")
    rating: float | None = Field(description="From 0 to 10.")
    rating_source: str | None
    poster: str | None
    trailer: str | None
    age_rating: str | None
    watch: Watch | None
    release_date: str | None
    tagline: str | None
    budget: int | None
    revenue: int | None
    credits: list[str] = Field(description="Attribution that must be shown with these facts.")


class Named(BaseModel):
    film_id: str
    title: str
    year: int | None
    url: str | None


class Candidate(Named):
    confidence: float = Field(ge=0, le=1)
    evidence: list[str] = Field(description="Matching plot sentences, or reasons to watch it.")
    matched: list[str] = Field(description="The words of the evidence that match, in lower case.")
    held_back: int = Field(description="Better sentences left out because they spoil the ending.")
    plot_source: str
    facts: Facts | None = None


class Film(Named):
    imdb_id: str | None
    tmdb_id: int | None
    facts: Facts
    plot: str
    ending: str | None
    plot_source: str
    notices: list[str]


class Question(BaseModel):
    id: str
    text: str
    options: list[str]


class TurnedDown(BaseModel):
    film_id: str
    title: str
    year: int | None


class Reply(BaseModel):
    text: str
    phase: Phase
    candidates: list[Candidate]
    confirmed: Candidate | None
    questions: list[Question]
    notices: list[str]
    tokens: dict[str, dict[str, int]]
    understood: list[Understood] = Field(default=[], description="The clues or wishes in force.")
    turned_down: list[TurnedDown] = []


class Started(BaseModel):
    id: str


class Summary(Started):
    title: str
    phase: Phase
    turns: int
    updated: float = Field(description="In seconds since 1970.")


class Turn(BaseModel):
    message: str
    reply: Reply


class Transcript(Started):
    turns: list[Turn]


class PassageSource(BaseModel):
    source: str | None
    page: int
    chapter: str


class Passage(BaseModel):
    content_id: str
    text: str
    metadata: PassageSource
    relevance_score: float


class Passages(BaseModel):
    retrieved_content: list[Passage]
    total_results: int
    message: str | None = None


class Verdict(BaseModel):
    match_type: MatchType
    confidence: float
    reasoning: str


class Totals(BaseModel):
    exact_matches: int
    semantic_matches: int
    processing_time_ms: float


class Ordered(BaseModel):
    name: str
    quantity: int


class Paired(Verdict):
    expected: str
    detected: str
    expected_quantity: int
    detected_quantity: int


class OrderComparison(Totals):
    status: Literal["validated", "mismatch"]
    matched: list[Paired]
    missing: list[Ordered]
    extra: list[Ordered]
    quantity_mismatches: list[Paired]


class LookedUp(Verdict):
    item: str
    match: str | None
    film: Named | None = None
    alternatives: list[Named] = []
    problem: str | None = None


class InventoryComparison(Totals):
    results: list[LookedUp]
    summary: dict[str, int]


class PairComparison(Verdict, Totals):
    match: bool


class Taste(BaseModel):
    film_id: str | None = Field(description="Null for an imported row that matched no film.")
    title: str
    year: int | None
    in_catalog: bool
    imdb_id: str | None
    kinds: list[str]
    rating: float | None
    date: str | None
    source: str


class Marked(BaseModel):
    film: Named
    preference: str
    removed: bool
    changed: bool


class Undone(BaseModel):
    undone: str | None = Field(description="What was taken back; null if there was nothing.")


class Row(BaseModel):
    file: str
    line: int
    title: str
    reason: str


class ImportReport(BaseModel):
    file: str
    rows: int
    matched: int
    films: int
    changed: int
    guessed: list[Row]
    television: list[Row]
    unmatched: list[Row]
    bad: list[Row]
    notes: list[str]


class BuildState(BaseModel):
    state: Literal["idle", "running", "done", "failed"] = "idle"
    stage: str = ""
    done: int = 0
    total: int = 0
    warnings: list[str] = []
    problem: str | None = None


class Status(BaseModel):
    user: str
    admin: bool
    films: int
    starter: bool
    build: BuildState
    tmdb: bool
    tmdb_logo: bool
    movielens: bool
    max_chars: int
    max_upload_mb: float
