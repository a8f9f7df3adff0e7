# Every default of moviefinder. docs/configuration.md says how to override them.
# Times are in seconds.

catalog:
  source_url: https://raw.githubusercontent.com  # or a folder; `setup --mirror` overrides it
  download_timeout: 30
  use_movielens: true      # MovieLens forbids commercial use; run `setup` again after a change
  include_adult: false     # whether pornographic films may be shown

encoder:                   # run `setup` again after a change
  backend: static          # static, sentence-transformers, openai or azure
  model: null              # null takes the back end's entry in default_models
  default_models:
    sentence-transformers: sentence-transformers/all-MiniLM-L6-v2
    openai: text-embedding-3-small
    azure: text-embedding-3-small
  weights: null            # a folder written by scripts/train; null takes the shipped weights
  weight: 0.2              # how far the order of an encoder other than static moves the ranker's
  query_prefix: ""         # some models, such as E5, expect "query: " and "passage: "
  document_prefix: ""
  base_url: null           # openai only; null takes llm.base_url
  batch_size: 64
  timeout: 30

qdrant:                    # run `setup` again after a change, ef_search and timeout apart
  url: null                # QDRANT_URL; null keeps the index in process, in Qdrant Edge
  api_key: null            # QDRANT_API_KEY
  collection: moviefinder
  index: exact             # exact or hnsw
  m: 16
  ef_construct: 100
  ef_search: 512
  quantization: int8       # none or int8
  metric: dot              # cosine, dot or euclid
  shards: 1                # a server only
  replicas: 1              # a server only
  timeout: 10

search:
  confidence_threshold: 0.002  # less likely films are not shown
  description_threshold: 0.8   # below this, text is not taken for a film description
  depth: 300                   # films fetched by each of the dense and sparse searches
  rerank_depth: 200            # films that the ranker reads in full
  evidence_sentences: 2
  max_chars: 20000             # longer text is refused

conversation:
  max_cycles: 5
  candidates_per_turn: 5
  questions_per_turn: 2
  max_messages: 40         # older messages leave the state
  max_clue_chars: 30000    # past this, the oldest clues but the first are dropped
  spoilers: false          # whether evidence and answers may give the ending away unasked

storage:
  postgres_url: null       # null keeps conversations and tastes in SQLite, in MOVIEFINDER_HOME
  timeout: 10

cache:
  redis_url: null          # null keeps the cache in memory
  timeout: 0.2
  retry_after: 10          # how long a Redis that failed is left alone
  max_entries: 20000

tmdb:
  api_key: null            # TMDB_API_KEY: a v3 key or a bearer token
  base_url: https://api.themoviedb.org/3
  image_url: https://image.tmdb.org/t/p/w342
  region: US               # for where to watch and age ratings
  language: en-US
  requests_per_second: 20
  timeout: 3               # of one request
  deadline: 4              # of all of a turn's requests
  retries: 2
  max_backoff: 1.5
  retry_after: 15          # how long a TMDB that is down is left alone
  cache_ttl: 86400
  trending_ttl: 3600

wikimedia:
  contact: null            # your email address or URL; setting it allows Wikidata facts and `refresh`
  wikidata_url: https://www.wikidata.org/w/api.php
  wikipedia_url: https://en.wikipedia.org/w/api.php
  sparql_url: https://query.wikidata.org/sparql
  requests_per_minute: 180
  deadline: 2              # of a turn's live facts
  retry_after: 600         # how long live facts stay off after a failure
  cache_ttl: 86400
  refresh_timeout: 70      # of one request of `refresh`
  refresh_retries: 5
  refresh_since: 2023

llm:
  provider: auto           # auto, none, openai, azure, compatible or openvino
  model: null              # one model for all stages; null takes each stage's own
  api_key: null            # OPENAI_API_KEY
  base_url: null           # OPENAI_BASE_URL
  azure_endpoint: null     # AZURE_OPENAI_ENDPOINT
  azure_api_key: null      # AZURE_OPENAI_API_KEY; null signs in without a password
  azure_api_version: "2024-10-21"  # OPENAI_API_VERSION
  device: CPU              # openvino only
  context_tokens: 32000    # prompts are cut to fit
  retry_after: 60          # how long a provider that is down is left alone
  history_messages: 10     # earlier messages sent to a model
  rerank_depth: 40         # candidates that the model re-orders
  rerank_weight: 1.0       # how far the model's order moves the ranker's; 0 ignores it
  max_proposals: 8         # titles that the model may guess
  max_agent_steps: 4       # model calls for one question
  # A stage may also set provider, base_url, api_key, deployment, api_version,
  # temperature and reasoning_effort.
  classifier:  {enabled: true, model: gpt-5.4-mini, timeout: 6, max_tokens: 300}
  planner:     {enabled: true, model: gpt-5.4-mini, timeout: 10, max_tokens: 600}
  matcher:     {enabled: true, model: gpt-5.4-mini, timeout: 8, max_tokens: 200}
  recall:      {enabled: true, model: gpt-5.5, timeout: 25, max_tokens: 2000}
  reranker:    {enabled: true, model: gpt-5.5, timeout: 25, max_tokens: 2000}
  synthesiser: {enabled: true, model: gpt-5.5, timeout: 25, max_tokens: 1500}
  qa:          {enabled: true, model: gpt-5.5, timeout: 40, max_tokens: 1500}

retrieval:
  films: 20                # films whose passages an unscoped retrieval_tool reads
  passage_chars: 600
  min_relevance: 0.15

tracing:
  enabled: false           # LANGSMITH_TRACING
  api_key: null            # LANGSMITH_API_KEY
  endpoint: https://api.smith.langchain.com  # LANGSMITH_ENDPOINT
  project: moviefinder     # LANGSMITH_PROJECT
  timeout: 5

titles:
  strategy: hybrid         # exact, semantic or hybrid
  match_threshold: 0.85    # a second-pass match needs this confidence
  judge_threshold: 0.6     # from here up to match_threshold, a configured model decides
  max_judgements: 50       # model calls for one list
  cache_ttl: 604800

imports:
  max_file_mb: 200
  max_unpacked_mb: 500
  max_rows: 200000

recommend:
  limit: 3
  candidates_per_source: 100
  cache_ttl: 600
  weights: {}              # by intent (for_me, similar, trending), over the learned ones:
                           # similar: {collaborative: 1, graph: 0.5, taste: 1, trending: 0}

server:
  host: 127.0.0.1          # any other address needs tokens
  port: 8765
  tokens: {}               # user name: token
  admins: []               # the users who may start a build
  allowed_hosts: []        # names the server answers to, besides loopback
  max_body_kb: 512
  max_upload_mb: 20
  requests_per_minute: 240 # for each user
  limit_loopback: false    # whether the rate limit holds on a loopback server without tokens
