# Every default of moviefinder. docs/configuration.md says how to override them.
# Times are in seconds.

catalog:
  source_url: https://raw.githubusercontent.com  # or a folder; `setup --mirror` overrides it
  download_timeout: 30
  use_movielens: true      # MovieLens forbids commercial use; run `setup` again after a change
  include_adult: false     # whether pornographic films may be shown
  rated_share: 0.05        # an index with fewer rated films ranks without ratings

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
  api_key: null            # null takes llm.api_key, but only at that key's own address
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

documentdb:                # Azure DocumentDB; run `setup` again after a change of a build option
  enabled: null            # null: yes if the index is there, or if none is built and a cluster is named
  connection_string: null  # MONGO_CONNECTION_STRING
  cluster_name: null       # MONGO_CLUSTER_NAME; alone, it signs in through Entra
  passwordless: false      # USE_PASSWORDLESS; Entra even if there is a connection string
  database: moviefinder    # MONGO_DB_NAME
  collection: films        # MONGO_DB_COLLECTION
  index: ivf               # VECTOR_INDEX_ALGORITHM: ivf, or from tier M30 hnsw or diskann
  similarity: COS          # VECTOR_SIMILARITY: COS, L2 or IP
  num_lists: 100           # IVF_NUM_LISTS; about a thousandth of the films
  n_probes: null           # ivf, in a query; null takes a fifth of the lists
  m: 16                    # HNSW_M
  ef_construction: 64      # HNSW_EF_CONSTRUCTION
  ef_search: 512           # hnsw, in a query
  max_degree: 32           # diskann
  l_build: 50              # diskann
  l_search: 512            # diskann, in a query
  timeout: 10
  retry_after: 30          # how long a cluster that is down is left alone

search:
  confidence_threshold: 0.002  # less likely films are not shown
  description_threshold: 0.8   # below this, text is not taken for a film description
  depth: 300                   # films fetched by each of the dense and sparse searches
  rerank_depth: 200            # films that the ranker reads in full
  cross_encoder: null          # a file of scripts/train-cross-encoder: a little better, far slower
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
  azure_api_version: v1    # OPENAI_API_VERSION; or a dated one, such as "2024-10-21"
  device: CPU              # openvino only
  context_tokens: 32000    # prompts are cut to fit
  ollama_context_tokens: 4000  # the same at Ollama's port; raise it with OLLAMA_CONTEXT_LENGTH
  reasoning_effort: null   # for all stages; null is low for OpenAI's larger models and none at Ollama
  reasoning_tokens: 25000  # added to max_tokens for an OpenAI model that reasons
  retry_after: 60          # how long a provider that is down is left alone
  retry_share: 0.25        # of the time left, the longest pause before a refused call is tried again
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
  workspace_id: null       # LANGSMITH_WORKSPACE_ID, which an organisation's key needs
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

advanced:                  # tuning values; no change here needs `setup` or training
  reading:
    sure: 0.6                   # a less likely reading that would lose something is asked about
    certain: 0.85               # what it takes to leave a search, or a list, while giving a detail
    aside: 0.35                 # a less likely part is passed over, if the message has a sure one
    may_be_detail: 0.12         # from this chance of being a clue, a doubtful verdict is taken as one
    post_chars: 130             # a longer description is searched whole
    may_be_fresh: 0.25          # the reader's chance from which a detail may be of another film
    stands_alone: 0.25          # the confidence that such a detail must reach by itself
    settled: 0.6                # a search this sure is left for such a detail without trying both
    same_film_depth: 20         # if its film is among so many of the search's best, it is a clue
    like_word: 0.25             # how close a word must be to the one that corrects it
    short_clue_words: 12        # a date in a clue this short replaces an earlier one
    most_asked: 5               # films that one question is answered for
    undo_steps: 20
    most_parts: 12              # of one message, the last ones are acted on
    description_words: 8        # from this length, a stray clue starts a search
    answer_words: 14            # a longer part is no answer to a question
    hedged: 0.6                 # the weight of an answer with "maybe", a plain one's being 1
    clear_topic: 0.5            # a question less clearly on one fact goes to the article
    change_of_sense: 0.7        # log odds against a new sense in the middle of a wish
    least_sense: 0.35           # a less likely sense is passed over
  ranking:
    answered_depth: 6           # times search.depth, once a question has been answered
    sharpness: 1.05             # scales the ranker's logits, which training leaves a little flat
    reread: 10                  # films that search.cross_encoder reads,
    reread_weight: 0.6          # and how far its scores move their logits
    tail_share: 0.3             # of the chance left over, what films past search.rerank_depth get
    title_odds: 2.5             # log odds that a typed title means a film of that title
    title_fame: [0.3, 0.3, 2.5]  # among namesakes, the weights of times asked for, trained on and rated
    title_first: 1.5            # among namesakes, the bonus of the first one found
    text_boost: 1.5             # the dense and the sparse search each see half the evidence
    faint: 0.15                 # a weaker hint of era or trait is left out of the sparse search
  mentions:
    min_fame: 1.3               # a film less known is not taken as named in "like X" or "not X"
    promoted_fame: 2            # added to the fame of a film with a synopsis, the starter's or your own
    max_lower_case: 0.5         # a lone word more often in lower case than this is no title
  questions:
    candidates: 150             # films that a question should tell apart
    tempering: 0.7              # exponent on their chances; lower looks further down the list
    min_gain: 0.03              # in nats; a question that would tell less is not asked
    mistakes: 0.1               # how often an answer on era, genre or language is wrong
    next_era: 0.07              # how well a neighbouring era fits, the right one being 1
    yes_if_in_plot: 0.88        # the chance of a yes to something that the plot mentions
    yes_if_not_in_plot: 0.15    # and to something that it leaves out
    full_plot_terms: 120        # the silence of a shorter plot counts for less
    denial: 4.0                 # log odds against a film that has what the user denied
    lead: 0.3                   # "Is that it?" is asked of a film this likely,
    lead_over_next: 2.0         # if it is so many times as likely as the next
    certain: 0.85               # and above this nothing else is asked
    named: 0.6                  # a lead this likely gets "I think it is"
    fitting: 0.1                # under this, the reply says that nothing stands out
  passages:
    ending_share: 0.28          # of a plot's sentences, the last ones, which count as spoilers
    ending_from: 3              # a plot of fewer sentences has no ending
    min_closeness: 0.45         # how close a related word must be to count as a match
    highlight_share: 0.25       # of the weightiest word, what a word needs to be highlighted
    further_share: 0.25         # of the best sentence's match, what a further one must add
    sentence_chars: 400         # evidence is cut to this length
    films_with_evidence: 20     # films further down a list come without evidence and facts
  retrieval:
    film_weight: 0.6            # the relevance that a certain film lends all its passages
    film_exponent: 0.5          # on the film's chance; lower favours less likely films
  answers:
    least_logit: 0.0            # a sentence that the scorer rates lower is no answer
    near_slack: 3.0             # one rated this much lower is quoted, as no more than the nearest
    agent_slack: 6.0            # a language model can judge for itself, so it gets lower ones too
    second_margin: 3.5          # a second sentence is quoted if it is rated this near the best
    spoiler_margin: 3.0         # an earlier sentence this near the best is quoted in the ending's place
    sure_words: 0.55            # words this likely to be the answer lead it
    most_words: 62              # in an answer, before its source
    summary_words: 120          # in a summary, an ending or a comparison of two films
    guarded_share: 0.5          # of a plot, what is held back after a wish for no spoilers
    most_sentences: 40          # of a longer article, only those nearest in words are scored
    other_films: 5
    grounded_share: 0.4         # of a model's answer's words, what its sources must hold,
    grounded_words: 8           # if it has so many
  guesses:
    weights: [2.07, 0.99, 0.17, 0.56, 1.46]  # a bias; of the model's log odds; of the ranker's; of
                                # how far those are below poor_fit; of the same for the list's best
    poor_fit: 0.0001            # the ranker's odds under which a plot speaks against a guess
    unranked: 0.003             # the ranker's assumed probability for a film that only TMDB knows
    unstated: 0.5               # the chance of a first guess that gives none; it halves down the list
    likely: 0.4                 # a guess this likely is named even if the catalogue lacks it
    years_apart: 2              # a film further from the guessed year is a namesake
  opinion:
    say: 2.0                    # a fully trusted model's say, the ranker's being 1
    surest: 0.97                # the most that a model's chances add up to
    sure_enough: 0.5            # a pick this likely makes the text count as a description
    sure_places: 10             # the search's best films, which the re-ranker always sees
    extract_sentences: 2        # of each plot, for the re-ranker
    untranslated_films: 10      # kept from the search in the user's own language
    untranslated_share: 0.1     # the say of that search
    planned_share: 0.15         # the say of the planner's query
    planned_gain: 3.0           # the most that it multiplies a film's chance by, in that share
    picks: 5                    # films that the re-ranker may pick
    entry_chars: [90, 420]      # the least and the most that it reads of each film
    usual_neighbours: 10        # if the planner asks for no number of films
    english_share: 0.12         # a clue with fewer small English words is offered for translation
  quiz:
    pool: 100                   # films from the far end of the search that it draws on
    questions: 3                # plots that a model must name to earn trust
    min_right: 2                # fewer right answers earn none
    min_chars: 150              # a shorter plot is not used
    max_chars: 420              # a longer one is cut
    trust: [1.0, 0.75]          # after no mistake, one, and so on; then none
    trust_from_list: [1.0, 0.1]  # the same when picking from a list, where luck helps
  titles:
    sure_typed: 0.91            # an import marks a film from this confidence, or a lone slip, if someone typed the list
    sure_exported: 0.96         # and from this, if a service wrote it
    alternatives: 5             # namesakes or near misses that come with a match
    min_confidence: 0.5         # a less likely film is not even a near miss
    rival_margin: 0.1           # a film this close to the match is an alternative
    meaning_share: 0.8          # of a cosine; keeps like meanings alone under match_threshold
    namesake_confidence: 0.8    # of an obscure namesake whose year is not quite right
    known_ratings: 100          # a film with fewer ratings is obscure
    famous_films: 10000         # the most rated films, which a rough spelling is expected to mean
    same_title: 4               # times a namesake's fame, if the title is its main one
    same_spelling: 8            # and if it is spelt as typed
    longer_typed: 0.1           # and if more was typed; people drop "The" and seldom add it
    lead_chars: 500             # of an article's lead, worth one rating in fame
    plot_chars: 4000            # the same of its plot
    on_show: 0.85               # the likeness at which a name picks one of the films on show
    same_film: 0.97             # in comparing lists: the confidence for two titles of one film,
    two_films: 0.7              # and the most for titles of two,
    far_better_known: 100       # unless one has so many times the ratings
    years_apart: [0.86, 0.75, 0.5] # factors: up to 3 years and a long title, up to 5, more
    likeness:                   # by kind of difference, the confidence with the same year, the next
                                # and none, and what is added for a famous film or one on a short list
      same: [1, 1, 1, 0]
      wording: [0.95, 0.84, 0.9, 0.04]
      spelling: [0.94, 0.88, 0.88, 0.04]
      number_left_out: [0.93, 0.88, 0.88, 0.04]
      typo: [0.9, 0.82, 0.86, 0.07]
      shortened: [0.9, 0.82, 0.86, 0.05]
      no_subtitle: [0.9, 0.82, 0.86, 0.05]
      subtitle_only: [0.89, 0.8, 0.83, 0.06]
      most_words: [0.88, 0.78, 0.8, 0.06]
      close_word: [0.87, 0.77, 0.77, 0.09]
      subtitle_added: [0.86, 0.7, 0.7, -0.06]  # most often a spin-off that the catalogue lacks
      series_added: [0.88, 0.72, 0.72, 0.06]
      long_alike: [0.86, 0.72, 0.72, 0]
      short_typo: [0.8, 0.72, 0.76, 0.1]
      other_word: [0.78, 0.68, 0.7, 0]
      opening: [0.76, 0.62, 0.66, 0.06]
      some_words: [0.72, 0.58, 0.62, 0]
      sequel: [0.3, 0.3, 0.3, 0]
      partly: [1, 0.85, 0.9, 0]  # times how alike they are
  selection:
    want_to_see: 0.6            # the value of that mark, a like being 1
    few_signals: 3              # up to this many marked films, a list is of similar films
    spare: 40                   # films beyond the limit that variety chooses from
    live_spare: 60              # the same when TMDB must check the wishes
    live_batch: 15              # films checked at once
    live_surplus: 2             # times the limit; checking stops when this many have passed
    anchors: 12                 # the latest and the nearest liked films that reasons may cite
    trending_standing: 0.7      # the least fame and quality that a trending film counts as having
    topic_tagged: 20            # with fewer films tagged with a topic, plots are searched too
    topic_films: 400            # the most that this search adds
    topic_closeness: 0.55       # of the nearest plot's cosine, what the others need
    trending_lookups: 20        # trending films outside the catalogue that are asked of TMDB
  tones:
    weight: 0.22                # of a list's highest possible score, what fully fitting a wish adds
    by_place: [1, 0.7, 0.55, 0.5]  # the strength of a film's first to fourth labelled mood
    has_mood: 0.5               # the strength from which a film meets a wish for that mood
    per_level: 0.25             # taken off the fit for each level of something that is to be low
    family_age: 8               # the viewer's age, when the wish gives none
    ridge: 10                   # shrinks the head that estimates the tones of unlabelled films
    plot_gain: 2                # scales a plot's vector in that head
    doubt_years: 4              # added to an estimated age
    doubt_level: 0.3            # added to an estimated level
    subject_weight: 1.5         # of a subject, a mood's being 1
    plot_share: 0.5             # of that, what hangs on how near the plot is to the subject
    later_subject: 0.88         # each of a film's subjects counts this much of the one before
    like_subject: 0.7           # the cosine from which a labelled subject means the same
    tagged: 0.5                 # the fit of a film that only a tag or its plot ties to a subject
  variety:
    window: 2                   # earlier films of the list that each is compared with
    gap_to: 20                  # costs are shares of the gap from the second film to this one
    same_genres: {for_me: 0, similar: 0.1, trending: 1}  # the cost of a neighbour's genres
    same_decade: 0.5            # of that, the cost of its decade
    same_director: 0.3          # the cost of its director
    stray_sequel: 0.6           # the cost of a numbered sequel to none of the seeds
    other_language: 0.4         # the cost of lacking a seed's language, English apart
    poor: 0.6                   # the cost of being poorly rated
    poor_stars: 3.1             # poor is under this, out of 5,
    poor_margin: 0.5            # and this far under the seed
    tones:                      # the cost of a genre that only one of film and seed has
      documentary: 1.5
      horror: 0.8
      comedy: 0.8
      animation: 0.5
      family: 0.4
      action: 0.4
      war: 0.4
      western: 0.4
    kin_plot: 0.75              # the plot likeness that makes two films one series
    kin_plot_with_people: 0.6   # the same when they share kin_some_people
    kin_plot_with_title: 0.4    # the same when their titles start alike
    kin_some_people: 2          # of directors and cast
    kin_many_people: 5          # sharing this many is enough by itself
  reasons:
    shown: 2                    # for each film, the strongest first
    min_fans: 4                 # people who must have liked both films,
    fans_over_chance: 1.5       # and how many times more than by chance
    like_plot: 0.5              # the likeness at which plots are called close
    series_plot: 0.5            # the likeness at which like titles are called a series
    series_people: 2            # the people whom those must share as well
    billed: 6                   # the leading actors who count
    popular_from: 2000          # ratings that make a film "popular"
    series: 5                   # the strength of a shared series
    director: 4                 # of a shared director
    cast: 2.2                   # of shared actors,
    per_actor: 0.6              # plus this for each one named
    plot: 4.5                   # of a close plot, times the likeness
    themes: 0.5                 # of shared genres and themes,
    per_theme: 0.5              # plus this for each one named
    fans: 2                     # of shared fans,
    per_surprise: 0.25          # plus this for each standard deviation over chance,
    max_surprise: 1.4           # up to this
    per_anchor: 0.005           # taken off for each weightier film that the list starts from
  wishes:
    short: 95                   # minutes, at most
    long: 140                   # minutes, at least
    about: 15                   # the slack of "about two hours"
    usual_minutes: 110          # what "shorter" compares with, if no film is on show
    usual_year: 2000            # the same for "newer"
    recent_years: 10
    classic_until: 1980
    well_rated: 7.5             # out of 10
    name_case: 0.2              # a word more often in lower case than this is no name
    prolific: 8                 # films that make a surname alone mean the director,
    prolific_as_subject: 20     # and that do so where it was read as a subject
  marks:
    liked_from: 4               # stars out of 5, in an import or a message
    disliked_to: 2
    seen_minutes: 40            # a film played on Netflix for less was only sampled
  twins:
    same_text: 0.5              # of their long words, what two revisions of one plot share
    whole_plot_chars: 600       # a shorter plot cannot outweigh years that differ
    enough: 2                   # points that lay a user's film over the catalogue's; an id always does
    years: [2, 1, 0, -2]        # points for years 0, 1, 2 and more apart
    article: 3                  # for the same article
    director: [2, -1]           # for the same director, and for another
    cast: 1                     # for an actor in common
    plot: 4                     # for the same plot
