"""The shape of the `advanced` section of config.yaml, which says what each key does."""

from typing import Annotated, Literal

from pydantic import Field

from moviefinder.settings.sections import Count, Section, Share

Whole = Annotated[int, Field(ge=0)]
Weight = Annotated[float, Field(ge=0, le=100)]
Factor = Annotated[float, Field(gt=0, le=1000)]
Stars = Annotated[float, Field(ge=0, le=5)]
Uncertain = Annotated[float, Field(ge=0.001, le=0.999)]  # Neither it nor its complement may be 0.
Confidences = tuple[Share, Share, Share, Annotated[float, Field(ge=-1, le=1)]]


class ReadingTuning(Section):
    sure: Share
    post_chars: Count
    may_be_fresh: Share
    stands_alone: Share
    settled: Share
    aside: Share
    certain: Share
    may_be_detail: Share
    same_film_depth: Count
    like_word: Share
    short_clue_words: Count
    most_asked: Count
    undo_steps: Count
    most_parts: Count
    description_words: Count
    answer_words: Count
    hedged: Share
    clear_topic: Share
    change_of_sense: Weight
    least_sense: Share


class RankingTuning(Section):
    answered_depth: Annotated[int, Field(ge=1, le=20)]
    sharpness: Annotated[float, Field(gt=0, le=3)]
    reread: Annotated[int, Field(ge=2, le=200)]
    reread_weight: Weight
    tail_share: Share
    title_odds: Annotated[float, Field(ge=0, le=20)]
    title_fame: tuple[Weight, Weight, Weight]
    title_first: Weight
    text_boost: Factor
    faint: Weight


class MentionTuning(Section):
    min_fame: Weight
    promoted_fame: Weight
    max_lower_case: Share


class QuestionTuning(Section):
    candidates: Annotated[int, Field(ge=2, le=5000)]
    tempering: Annotated[float, Field(gt=0, le=1)]
    min_gain: Annotated[float, Field(gt=0)]
    mistakes: Annotated[float, Field(ge=0.001, lt=0.5)]
    next_era: Share
    yes_if_in_plot: Uncertain
    yes_if_not_in_plot: Uncertain
    full_plot_terms: Count
    denial: Weight
    lead: Share
    lead_over_next: Weight
    certain: Share
    named: Share
    fitting: Share


class PassageTuning(Section):
    ending_share: Share
    ending_from: Annotated[int, Field(ge=2)]
    min_closeness: Share
    highlight_share: Share
    further_share: Share
    sentence_chars: Annotated[int, Field(ge=40)]
    films_with_evidence: Annotated[
        int, Field(ge=20)
    ]  # A turn can show 20 films, and needs them whole.


class RetrievalTuning(Section):
    film_weight: Share
    film_exponent: Annotated[float, Field(gt=0, le=5)]


class AnswerTuning(Section):
    least_logit: Annotated[float, Field(ge=-20, le=20)]
    near_slack: Weight
    agent_slack: Weight
    second_margin: Weight
    spoiler_margin: Weight
    sure_words: Share
    most_words: Annotated[int, Field(ge=20)]
    summary_words: Annotated[int, Field(ge=20)]
    guarded_share: Share
    most_sentences: Count
    other_films: Count
    grounded_share: Share
    grounded_words: Count


class GuessTuning(Section):
    weights: tuple[float, float, float, float, float]
    poor_fit: Annotated[float, Field(gt=0, lt=1)]
    unranked: Uncertain
    unstated: Share
    likely: Share
    years_apart: Whole


class OpinionTuning(Section):
    say: Weight
    surest: Uncertain
    sure_enough: Uncertain
    sure_places: Count
    extract_sentences: Count
    untranslated_films: Count
    untranslated_share: Share
    planned_share: Share
    planned_gain: Weight
    picks: Count
    entry_chars: tuple[Count, Count]
    usual_neighbours: Count
    english_share: Share


class QuizTuning(Section):
    pool: Count
    questions: Annotated[int, Field(ge=1, le=10)]
    min_right: Count
    min_chars: Count
    max_chars: Annotated[int, Field(ge=50)]
    trust: tuple[Share, ...]
    trust_from_list: tuple[Share, ...]


class LikenessTuning(Section):
    same: Confidences
    wording: Confidences
    spelling: Confidences
    number_left_out: Confidences
    typo: Confidences
    shortened: Confidences
    no_subtitle: Confidences
    subtitle_only: Confidences
    most_words: Confidences
    close_word: Confidences
    subtitle_added: Confidences
    series_added: Confidences
    long_alike: Confidences
    short_typo: Confidences
    other_word: Confidences
    opening: Confidences
    some_words: Confidences
    sequel: Confidences
    partly: Confidences


class TitleTuning(Section):
    sure_typed: Share
    sure_exported: Share
    alternatives: Count
    min_confidence: Share
    rival_margin: Share
    meaning_share: Share
    namesake_confidence: Share
    known_ratings: Whole
    famous_films: Count
    same_title: Factor
    same_spelling: Factor
    longer_typed: Factor
    lead_chars: Count
    plot_chars: Count
    on_show: Share
    same_film: Share
    two_films: Share
    far_better_known: Factor
    years_apart: tuple[Share, Share, Share]
    likeness: LikenessTuning


class SelectionTuning(Section):
    want_to_see: Annotated[float, Field(ge=0, lt=1)]
    few_signals: Whole
    spare: Whole
    live_spare: Annotated[int, Field(ge=0, le=500)]
    live_batch: Annotated[int, Field(ge=1, le=100)]
    live_surplus: Count
    anchors: Count
    trending_standing: Share
    topic_tagged: Whole
    topic_films: Count
    topic_closeness: Share
    trending_lookups: Whole


class ToneTuning(Section):
    weight: Weight
    by_place: tuple[Share, Share, Share, Share]
    has_mood: Share
    per_level: Weight
    family_age: Count
    ridge: Annotated[float, Field(gt=0)]
    plot_gain: Weight
    doubt_years: Weight
    doubt_level: Weight
    subject_weight: Weight
    plot_share: Share
    later_subject: Share
    like_subject: Share
    tagged: Share


class VarietyTuning(Section):
    window: Count
    gap_to: Annotated[int, Field(ge=3)]
    same_genres: dict[Literal["for_me", "similar", "trending"], Weight]
    same_decade: Weight
    same_director: Weight
    stray_sequel: Weight
    other_language: Weight
    poor: Weight
    poor_stars: Stars
    poor_margin: Stars
    tones: dict[str, Weight]
    kin_plot: Share
    kin_plot_with_people: Share
    kin_plot_with_title: Share
    kin_some_people: Count
    kin_many_people: Count


class ReasonTuning(Section):
    shown: Count
    min_fans: Count
    fans_over_chance: Weight
    like_plot: Share
    series_plot: Share
    series_people: Count
    billed: Count
    popular_from: Count
    series: Weight
    director: Weight
    cast: Weight
    per_actor: Weight
    plot: Weight
    themes: Weight
    per_theme: Weight
    fans: Weight
    per_surprise: Weight
    max_surprise: Weight
    per_anchor: Weight


class WishTuning(Section):
    short: Count
    long: Count
    about: Whole
    usual_minutes: Count
    usual_year: Count
    recent_years: Count
    classic_until: Count
    well_rated: Annotated[float, Field(ge=0, le=10)]
    name_case: Share
    prolific: Count
    prolific_as_subject: Count


class MarkTuning(Section):
    liked_from: Stars
    disliked_to: Stars
    seen_minutes: Whole


class TwinTuning(Section):
    same_text: Share
    whole_plot_chars: Count
    enough: Factor
    years: tuple[float, float, float, float]
    article: Weight
    director: tuple[float, float]
    cast: Weight
    plot: Weight


class AdvancedSettings(Section):
    reading: ReadingTuning
    ranking: RankingTuning
    mentions: MentionTuning
    questions: QuestionTuning
    passages: PassageTuning
    retrieval: RetrievalTuning
    answers: AnswerTuning
    guesses: GuessTuning
    opinion: OpinionTuning
    quiz: QuizTuning
    titles: TitleTuning
    selection: SelectionTuning
    tones: ToneTuning
    variety: VarietyTuning
    reasons: ReasonTuning
    wishes: WishTuning
    marks: MarkTuning
    twins: TwinTuning
