"""Turn the words that mention a film into films: by place, by title or by a trait."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import genres_of
from moviefinder.catalog.origins import ORIGINS
from moviefinder.language.clues import read_clues
from moviefinder.language.text import fold
from moviefinder.language.title_keys import title_key, title_words
from moviefinder.search.documents import TRAITS, traits_of
from moviefinder.search.passages import with_most_of
from moviefinder.titles.pick import best_title
from moviefinder.titles.query import MAX_TITLE_CHARS
from moviefinder.understanding.scene import Lookups, Scene

_CARDINALS = "one two three four five six seven eight nine ten".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
NUMBERS = {
    **{word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)},
    **{f"{n}{suffix}": n for n in range(1, 21) for suffix in ("", "st", "nd", "rd", "th")},
    "couple": 2,
}
_PADDING = frozenset(
    """the that this ur your number numbers no nr num option options choice pick film films movie
    movies result results suggestion guess item entry of on in at from list very and or nor ones
    down you showed gave""".split()
)
_GROUPS = frozenset(
    "all every each any both either neither them these those lot everything".split()
)
_OTHERS = frozenset("rest other others remaining else".split())
_OLDEST = frozenset("old older oldest earlier earliest original classic".split())
_NEWEST = frozenset("new newer newest later latest recent remake reboot modern sequel".split())
_IDLE = _PADDING | {"one", "version", "starring", "directed", "about", "most", "more"}


@dataclass(frozen=True)
class Mention:
    films: Sequence[Film] = ()
    is_group: bool = False
    """Whether several films are meant, and not one of them."""
    problem: str = ""
    """The kind of `Chat` that says why there are none."""
    nearest: Sequence[Film] = ()


def resolve(
    text: str, scene: Scene, lookups: Lookups, on_list: bool = False, besides: Sequence[Film] = ()
) -> Mention:
    """With `on_list`, part of a listed title beats another film's whole title.

    "The others" are those `besides` the films named so far.
    """
    words, shown = re.findall(r"[^\W_]+", fold(text).replace("'", "")), scene.shown
    best_known = sorted(scene.rejected, key=lambda film: film.rating_count)[::-1]
    near = [*shown, *filter(None, [scene.confirmed]), *best_known]
    whole = [film for film in near if title_key(film.title) == title_key(text)]
    if whole and not (text.isdecimal() and 0 < int(text[:9]) <= len(shown)):
        return Mention(whole[:1])
    if scene.focus and text != "It" and {*words} <= {"it", "that", "this", "the", "film", "movie"}:
        return Mention([scene.focus])
    if shown and (found := _by_place(words, shown, besides)):
        return found
    text = text.strip(" \"'\u201c\u201d")[:MAX_TITLE_CHARS]
    is_famous = lookups.engine.is_famous_title(text)
    is_trait = len(words) > 1 and bool({"one", "ones", "version"} & {*words})
    if on_list or not is_famous:
        core = " ".join(word for word in words if word not in _IDLE) if is_trait else text
        if (place := best_title(core, near, lookups.matcher.tuning)) is not None:
            return Mention([near[place]])
        if not is_famous and (held := [f for f in near if _spaced(f.title) in _spaced(text)]):
            return Mention([max(held, key=lambda film: len(film.title))])
    if (is_trait or on_list) and not is_famous and (fitting := _by_trait(words, shown)):
        return Mention(fitting, is_group=words[-1].endswith("s") and words[-1].isalpha())
    if is_trait and shown and not lookups.matcher.knows(text):
        return Mention(problem="no_fit")
    match = lookups.matcher.match(text)
    return (
        Mention([match.film]) if match.film else Mention((), False, "unknown", match.alternatives)
    )


def among_namesakes(mentions: Sequence[str], text: str, shown: Sequence[Film]) -> list[str]:
    """A title that several listed films bear gets a year, if the words beside it mean one."""
    titles = [_spaced(film.title) for film in shown]
    for title in dict.fromkeys(each for each in titles if titles.count(each) > 1):
        twins = [film for film, its in zip(shown, titles, strict=True) if its == title]
        named = [each for each in mentions if title in _spaced(each)]
        # The model may have marked "the new" or an actor as a mention of its own.
        kept = [each for each in mentions if each in named or not _only_describes(each, twins)]
        meant = {}
        for each in named:
            beside = _telling(text).difference(*(_telling(m) for m in kept if m != each))
            if film := _told_apart((beside | _telling(each)) - _telling(title), twins):
                meant[each] = film.label
        if meant:
            mentions = [meant.get(each, each) for each in kept]
    return [*mentions]


def _telling(text: str) -> set[str]:
    words = set(title_words(text)) - _IDLE - {"with", "was", "its"}
    return {word for word in words if len(word) > 2 or re.fullmatch(r"\d\d", word)}


def _only_describes(mention: str, twins: Sequence[Film]) -> bool:
    words = _telling(mention)
    others = words - _OLDEST - _NEWEST
    return bool(words) and all(any(_has(film, word) for film in twins) for word in others)


def _told_apart(words: set[str], twins: Sequence[Film]) -> Film | None:
    ages = words & (_OLDEST | _NEWEST)
    fitting = {film for word in ages for film in _by_trait([word], twins)}
    for word in words - ages:
        if len(films := [film for film in twins if _has(film, word)]) == 1:
            fitting.update(films)
    return fitting.pop() if len(fitting) == 1 else None


def _spaced(title: str) -> str:
    return f" {' '.join(title_words(title))} "


def _by_place(words: list[str], shown: Sequence[Film], besides: Sequence[Film]) -> Mention | None:
    count, core = len(shown), [word for word in words if word not in _PADDING]
    if (len(core) > 1 and core[-1] == "one" and core[0] not in ("last", "all")) or core[1:] == [
        "one"
    ]:
        core = core[:-1]  # As in "the second one".
    known = NUMBERS.keys() | _GROUPS | _OTHERS | {"top", "last", "bottom", "final", "middle"}
    if not core or not {*core} <= known | {"to", "through", "thru", "next", "but", "penultimate"}:
        return None
    numbers = [NUMBERS[word] for word in core if word in NUMBERS]
    is_last = bool({"last", "bottom", "final"} & {*core})
    if _OTHERS & {*core}:
        return Mention([film for film in shown if film not in besides], is_group=True)
    if core == ["penultimate"] or (is_last and {"second", "2nd", "next", "but"} & {*core}):
        numbers = [count - 1]
    elif is_last or (core[0] in ("top", "first", "1st") and not {"and", "or", "to"} & {*words}):
        size = min(numbers[-1] if numbers else 1, count)
        numbers = [*(range(count - size + 1, count + 1) if is_last else range(1, size + 1))]
    elif core[0] == "middle" or core[-1] == "middle":
        numbers = [*range(2, count)] if len(core) > 1 and numbers != [1] else [(count + 1) // 2]
    elif _GROUPS & {*core}:
        numbers = [*range(1, count + 1)]
    elif len(numbers) == 2 and ({"to", "through", "thru"} & {*core} or words == core):
        numbers = [*range(numbers[0], numbers[1] + 1)]
    if not numbers or not all(1 <= number <= count for number in numbers):
        return Mention(problem="off_list")
    return Mention([shown[number - 1] for number in numbers], is_group=True)


def _by_trait(words: list[str], shown: Sequence[Film]) -> list[Film]:
    """The listed films with the era, kind, person or bit of plot."""
    core = [word for word in words if word not in _IDLE]
    if (years := [film.year for film in shown if film.year]) and {*core} <= _OLDEST | _NEWEST:
        # "The original" and "the remake" speak of namesakes, if there are any.
        twins = [f for f in shown if sum(f.title == other.title for other in shown) > 1] or shown
        years = [film.year for film in twins if film.year] or years
        year = min(years) if _OLDEST & {*core} else max(years)
        return [film for film in twins if film.year == year and core]
    trait = " ".join(core)
    return [film for film in shown if _has(film, trait)] or with_most_of(trait, shown)


def _has(film: Film, trait: str) -> bool:
    if re.fullmatch(r"\d\d", trait):
        return str(film.year).endswith(trait)
    clues = read_clues(trait if re.search(r"\d|ties", trait) else trait.removesuffix("s"))
    if clues.made or clues.traits:
        traits = dict(zip(TRAITS, traits_of(film), strict=True))
        in_time = all(first <= (film.year or 0) <= last for first, last in clues.made)
        return in_time and all(traits[name] == holds for name, holds in clues.traits)
    person = set(trait.removeprefix("with ").removeprefix("by ").split())
    return (
        any(each.adjective.lower() == trait and each.country in film.countries for each in ORIGINS)
        or any(genre in film.genres for genre in genres_of([trait]))
        or any(person <= set(re.findall(r"\w+", fold(name))) for name in film.directors + film.cast)
    )
