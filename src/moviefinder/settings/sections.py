"""The shape of each section of config.yaml, which alone holds the defaults."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    model_validator,
)


def _check_url(url: str) -> str:
    if not url.startswith(("http://", "https://")) or not url.partition("://")[2]:
        raise ValueError("should be an address that starts with http:// or https://")
    return url.rstrip("/")


Url = Annotated[str, AfterValidator(_check_url)]
Seconds = Annotated[float, Field(gt=0)]
Wait = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Provider = Literal["auto", "none", "openai", "azure", "compatible", "openvino"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class CatalogSettings(Section):
    source_url: str
    download_timeout: Seconds
    use_movielens: bool
    include_adult: bool
    rated_share: Share


class EncoderSettings(Section):
    backend: Literal["static", "sentence-transformers", "openai", "azure"]
    model: str | None
    default_models: dict[str, str]
    weights: Path | None
    weight: Annotated[float, Field(ge=0)]
    query_prefix: str
    document_prefix: str
    base_url: Url | None
    api_key: SecretStr | None
    batch_size: Count
    timeout: Seconds

    @property
    def model_name(self) -> str:
        return self.model or self.default_models.get(self.backend, "")


class QdrantSettings(Section):
    url: Url | None
    api_key: SecretStr | None
    collection: Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]
    index: Literal["exact", "hnsw"]
    m: Annotated[int, Field(ge=2)]
    ef_construct: Annotated[int, Field(ge=4)]
    ef_search: Count
    quantization: Literal["none", "int8"]
    metric: Literal["cosine", "dot", "euclid"]
    shards: Count
    replicas: Count
    timeout: Count


class DocumentDbSettings(Section):
    enabled: bool | None
    connection_string: SecretStr | None
    cluster_name: Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,63}$")] | None
    passwordless: bool
    database: Annotated[str, Field(pattern=r"^[\w-]{1,63}$")]
    collection: Annotated[str, Field(pattern=r"^[\w.-]{1,100}$")]
    index: Annotated[
        Literal["ivf", "hnsw", "diskann"],
        BeforeValidator(lambda name: str(name).lower().removeprefix("vector-")),
    ]
    similarity: Annotated[Literal["COS", "L2", "IP"], BeforeValidator(lambda x: str(x).upper())]
    num_lists: Annotated[int, Field(ge=1, le=32768)]
    n_probes: Annotated[int, Field(ge=1, le=32768)] | None
    m: Annotated[int, Field(ge=2, le=100)]
    ef_construction: Annotated[int, Field(ge=4, le=1000)]
    ef_search: Annotated[int, Field(ge=1, le=1000)]
    max_degree: Annotated[int, Field(ge=20, le=2048)]
    l_build: Annotated[int, Field(ge=10, le=500)]
    l_search: Annotated[int, Field(ge=10, le=1000)]
    timeout: Seconds
    retry_after: Wait

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.index == "hnsw" and self.ef_construction < 2 * self.m:
            raise ValueError("ef_construction must be at least twice m")
        if self.index == "ivf" and (self.n_probes or 0) > self.num_lists:
            raise ValueError("n_probes must not exceed num_lists")
        return self


class SearchSettings(Section):
    confidence_threshold: Share
    description_threshold: Share
    depth: Annotated[int, Field(ge=10, le=5000)]
    rerank_depth: Annotated[int, Field(ge=10, le=2000)]
    cross_encoder: Path | None
    evidence_sentences: Count
    max_chars: Count


class ConversationSettings(Section):
    max_cycles: Count
    candidates_per_turn: Annotated[int, Field(ge=1, le=20)]
    questions_per_turn: Annotated[int, Field(ge=0, le=2)]
    max_messages: Annotated[int, Field(ge=2)]
    max_clue_chars: Count
    spoilers: bool


class StorageSettings(Section):
    postgres_url: SecretStr | None
    timeout: Seconds


class CacheSettings(Section):
    redis_url: SecretStr | None
    timeout: Seconds
    retry_after: Wait
    max_entries: Count


class TmdbSettings(Section):
    api_key: SecretStr | None
    base_url: Url
    image_url: Url
    region: Annotated[str, Field(pattern=r"^[A-Za-z]{2}$"), AfterValidator(str.upper)]
    language: str
    requests_per_second: Annotated[float, Field(ge=1)]
    timeout: Seconds
    deadline: Seconds
    retries: Annotated[int, Field(ge=0)]
    max_backoff: Wait
    retry_after: Wait
    cache_ttl: Annotated[float, Field(gt=0, le=180 * 86400)]  # TMDB's terms allow six months.
    trending_ttl: Annotated[float, Field(gt=0, le=180 * 86400)]


class WikimediaSettings(Section):
    contact: Annotated[str, Field(pattern=r"^[ -~]+$")] | None
    wikidata_url: Url
    wikipedia_url: Url
    sparql_url: Url
    requests_per_minute: Count
    deadline: Seconds
    retry_after: Wait
    cache_ttl: Seconds
    refresh_timeout: Seconds
    refresh_retries: Annotated[int, Field(ge=0)]
    refresh_since: Annotated[int, Field(ge=1880)]


class StageSettings(Section):
    enabled: bool
    model: str
    timeout: Seconds
    max_tokens: Count
    provider: Provider | None = None
    base_url: Url | None = None
    api_key: SecretStr | None = None
    deployment: str | None = None
    api_version: str | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    reasoning_effort: str | None = None


class LlmSettings(Section):
    provider: Provider
    model: str | None
    api_key: SecretStr | None
    base_url: Url | None
    azure_endpoint: Url | None
    azure_api_key: SecretStr | None
    azure_api_version: str
    device: str
    context_tokens: Annotated[int, Field(ge=2000)]
    ollama_context_tokens: Annotated[int, Field(ge=2000)]
    reasoning_effort: str | None
    reasoning_tokens: Annotated[int, Field(ge=0)]
    retry_after: Wait
    retry_share: Share
    history_messages: Annotated[int, Field(ge=0)]
    rerank_depth: Annotated[int, Field(ge=2, le=200)]
    rerank_weight: Annotated[float, Field(ge=0)]
    max_proposals: Count
    max_agent_steps: Count
    classifier: StageSettings
    planner: StageSettings
    matcher: StageSettings
    recall: StageSettings
    reranker: StageSettings
    synthesiser: StageSettings
    qa: StageSettings


class RetrievalSettings(Section):
    films: Count
    passage_chars: Annotated[int, Field(ge=100)]
    min_relevance: Share


class TracingSettings(Section):
    enabled: bool
    api_key: SecretStr | None
    workspace_id: Annotated[str, Field(pattern=r"^[\w-]+$")] | None
    endpoint: Url
    project: str
    timeout: Seconds


class TitleSettings(Section):
    strategy: Literal["exact", "semantic", "hybrid"]
    match_threshold: Share
    judge_threshold: Share
    max_judgements: Annotated[int, Field(ge=0)]
    cache_ttl: Seconds


class ImportSettings(Section):
    max_file_mb: Annotated[float, Field(gt=0)]
    max_unpacked_mb: Annotated[float, Field(gt=0)]
    max_rows: Count


class RecommendSettings(Section):
    limit: Count
    candidates_per_source: Count
    cache_ttl: Seconds
    weights: dict[
        Literal["for_me", "similar", "trending"],
        dict[Literal["collaborative", "graph", "taste", "trending"], float],
    ]


class ServerSettings(Section):
    host: str
    port: Annotated[int, Field(ge=0, le=65535)]
    tokens: dict[str, Annotated[SecretStr, Field(min_length=16)]]
    admins: list[str]
    allowed_hosts: list[str]
    max_body_kb: Count
    max_upload_mb: Annotated[float, Field(gt=0)]
    requests_per_minute: Count
    limit_loopback: bool
