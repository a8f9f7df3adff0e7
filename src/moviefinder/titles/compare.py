"""Compare names with the catalogue, with a list or with each other. Results are plain JSON."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from moviefinder.errors import InputError
from moviefinder.infra.metrics import TITLE_MATCHES
from moviefinder.language.text import printable
from moviefinder.language.title_keys import title_key
from moviefinder.titles.judge import Hearing
from moviefinder.titles.matcher import MatchType, TitleMatcher, film_json
from moviefinder.titles.pairing import Item, NameList, Score, exactness, meaning, score
from moviefinder.titles.query import MAX_TITLE_CHARS

MAX_ITEMS = 5000
MAX_QUANTITY = 1_000_000
MAX_CONTEXT_CHARS = 2000
_MAX_REPEATS = 100  # Each copy of a name is weighed against each on the other list.

Json = dict[str, Any]


class _Verdict(NamedTuple):
    match_type: MatchType
    confidence: float
    reasoning: str


_EXACT = _Verdict("exact", 1.0, "the same title")
_NOTHING = _Verdict("none", 0.0, "no title is like it")


class Comparer:
    def __init__(self, matcher: TitleMatcher) -> None:
        self._matcher = matcher
        self._rules = matcher.settings.titles

    def inventory(self, items: Sequence[str], inventory: Sequence[str] | None = None) -> Json:
        """Each name against the given list, or else the catalogue."""
        started = time.perf_counter()
        names = _names(items, "items")
        if inventory is None:
            results = [
                {
                    "item": found.query,
                    "match": found.film.label if found.film else None,
                    **_Verdict(found.match_type, found.confidence, found.reasoning)._asdict(),
                    "film": film_json(found.film) if found.film else None,
                    "alternatives": [film_json(film) for film in found.alternatives],
                }
                for found in self._matcher.match_many(names)
            ]
        else:
            results = self._look_up(names, _names(inventory, "inventory"))
            _count(result["match_type"] for result in results)
        matched = sum(result["match"] is not None for result in results)
        summary = {"total": len(results), "matched": matched, "unmatched": len(results) - matched}
        return {"results": results, "summary": summary, **_totals(results, started)}

    def order(
        self,
        expected_items: Sequence[Mapping[str, Any]],
        detected_items: Sequence[Mapping[str, Any]],
    ) -> Json:
        """Whether the detected items are the expected ones, each `{name, quantity}`."""
        started = time.perf_counter()
        expected = _orders(expected_items, "expected_items")
        detected = _orders(detected_items, "detected_items")
        pairs = self._pair(expected, detected)
        _count(verdict.match_type for _, verdict in pairs.values())
        found = [
            {
                "expected": expected[at]["name"],
                "detected": detected[other]["name"],
                "expected_quantity": expected[at]["quantity"],
                "detected_quantity": detected[other]["quantity"],
                **verdict._asdict(),
            }
            for at, (other, verdict) in sorted(pairs.items())
        ]
        used = {other for other, _ in pairs.values()}
        faults = {
            "missing": [item for at, item in enumerate(expected) if at not in pairs],
            "extra": [item for at, item in enumerate(detected) if at not in used],
            "quantity_mismatches": [
                pair for pair in found if pair["expected_quantity"] != pair["detected_quantity"]
            ],
        }
        return {
            "status": "mismatch" if any(faults.values()) else "validated",
            "matched": [p for p in found if p["expected_quantity"] == p["detected_quantity"]],
            **faults,
            **_totals(found, started),
        }

    def semantic(self, text1: str, text2: str, context: str | None = None) -> Json:
        """Whether two texts name the same film. The confidence is that they do."""
        started = time.perf_counter()
        texts = [_name(text1, "text1"), _name(text2, "text2")]
        if context is not None and (
            not isinstance(context, str) or len(context) > MAX_CONTEXT_CHARS
        ):
            raise InputError(f"context must be text of at most {MAX_CONTEXT_CHARS} characters.")
        typed, known = (
            Item(text, self._matcher) for text in sorted(texts, key=lambda t: (-len(t), t))
        )
        if self._rules.strategy != "semantic" and exactness(typed, known):
            verdict = _EXACT
        elif self._rules.strategy == "exact":
            verdict = _Verdict("none", 0.0, "the titles differ")
        else:
            best = score(typed, known, self._matcher)
            if (encode := self._matcher.encode) and not best.ruled_out:
                first, second = encode([typed.names[0][0].text, known.names[0][0].text])
                share = self._matcher.tuning.meaning_share
                best = max(best, meaning(float(first @ second), share))
            # One pair is worth a model's time however unlike it looks: it may be a translation.
            verdict = self._decide(best, texts, self._matcher.hearing(), context, always=True)
        _count([verdict.match_type])
        result = {"match": verdict.match_type != "none", **verdict._asdict()}
        return result | _totals([result], started)

    def _look_up(self, names: list[str], inventory: list[str]) -> list[Json]:
        listed = NameList(list(dict.fromkeys(inventory)), self._matcher)
        hearing, misses = self._matcher.hearing(), 0
        found: dict[str, Json] = {}
        for name in dict.fromkeys(names):
            typed, match, verdict = Item(name, self._matcher), None, _NOTHING
            if self._rules.strategy != "semantic" and (same := listed.exact(typed)):
                match, verdict = listed.items[same[0][1]].text, _EXACT
            elif self._rules.strategy != "exact":
                for best, at in listed.alike(typed, by_meaning=misses < self._rules.max_judgements)[
                    :1
                ]:
                    nearest = listed.items[at].text
                    verdict = self._decide(best, [name, nearest], hearing)
                    if verdict.match_type == "none":
                        verdict = _Verdict(
                            "none", 0.0, f"nearest is {nearest}: {verdict.reasoning}"
                        )
                    else:
                        match = nearest
            misses += match is None
            found[name] = {"item": name, "match": match, **verdict._asdict()}
        return [dict(found[name]) for name in names]

    def _pair(self, expected: list[Json], detected: list[Json]) -> dict[int, tuple[int, _Verdict]]:
        """Expected position -> detected position. Exact pairs go first, then the surest."""
        listed = NameList([item["name"] for item in expected], self._matcher)
        left = {at: Item(item["name"], self._matcher) for at, item in enumerate(detected)}
        pairs: dict[int, tuple[int, _Verdict]] = {}

        def differ(at: int, other: int) -> bool:
            return bool(expected[at]["quantity"] != detected[other]["quantity"])

        if self._rules.strategy != "semantic":
            for *_, at, other in sorted(
                (distance, differ(at, other), at, other)
                for other, typed in left.items()
                for distance, at in listed.exact(typed)
            ):
                if at not in pairs and other in left:
                    pairs[at] = (other, _EXACT)
                    del left[other]
        free = [at for at in range(len(expected)) if at not in pairs]
        if self._rules.strategy == "exact" or not free:
            return pairs
        listed = NameList([expected[at]["name"] for at in free], self._matcher)
        hearing = self._matcher.hearing()
        for _, _, at, other, best in sorted(
            (-best.confidence, differ(free[at], other), free[at], other, best)
            for number, (other, typed) in enumerate(left.items())
            for best, at in listed.alike(typed, by_meaning=number < self._rules.max_judgements)
        ):
            if at not in pairs and other in left:
                verdict = self._decide(best, [left[other].text, expected[at]["name"]], hearing)
                if verdict.match_type != "none":
                    pairs[at] = (other, verdict)
                    del left[other]
        return pairs

    def _decide(
        self,
        best: Score,
        texts: Sequence[str],
        hearing: Hearing,
        context: str | None = None,
        *,
        always: bool = False,
    ) -> _Verdict:
        if best.confidence >= self._rules.match_threshold:
            return _Verdict("semantic", best.confidence, best.reasoning)
        worth_asking = not best.ruled_out and (always or hearing.is_close(best.confidence))
        if worth_asking and (judged := hearing.ask(texts[0], texts[1], context)):
            if judged.match:
                return _Verdict("semantic", judged.confidence, judged.reasoning)
            doubt = round(min(judged.confidence, 1 - judged.confidence), 3)
            return _Verdict("none", doubt, judged.reasoning)
        return _Verdict("none", best.confidence, best.reasoning)


def _count(match_types: Iterable[str]) -> None:
    for match_type in match_types:
        TITLE_MATCHES.labels(match_type).inc()


def _totals(results: Sequence[Json], started: float) -> Json:
    types = Counter(result["match_type"] for result in results)
    return {
        "exact_matches": types["exact"],
        "semantic_matches": types["semantic"],
        "processing_time_ms": round((time.perf_counter() - started) * 1000, 2),
    }


def _name(text: object, where: str) -> str:
    if not isinstance(text, str) or len(text) > MAX_TITLE_CHARS or not printable(text).strip():
        raise InputError(f"{where} must be a name of 1 to {MAX_TITLE_CHARS} characters.")
    return printable(text)


def _listed(items: object, where: str) -> Sequence[Any]:
    if not isinstance(items, list | tuple):
        raise InputError(f"{where} must be a list.")
    if len(items) > MAX_ITEMS:
        raise InputError(f"{where} has {len(items):,} entries; the limit is {MAX_ITEMS:,}.")
    return items


def _names(items: object, where: str) -> list[str]:
    return [_name(text, f"{where}[{at}]") for at, text in enumerate(_listed(items, where))]


def _orders(items: object, where: str) -> list[Json]:
    orders: list[Json] = []
    for at, item in enumerate(_listed(items, where)):
        if not isinstance(item, Mapping):
            raise InputError(f"{where}[{at}] must be an object with a name and a quantity.")
        quantity = item.get("quantity", 1)
        if type(quantity) is not int or not 1 <= quantity <= MAX_QUANTITY:
            raise InputError(
                f"{where}[{at}].quantity must be a whole number from 1 to {MAX_QUANTITY:,}."
            )
        orders.append(
            {"name": _name(item.get("name"), f"{where}[{at}].name"), "quantity": quantity}
        )
    for key, count in Counter(title_key(order["name"]) for order in orders).most_common(1):
        if count > _MAX_REPEATS:
            name = next(order["name"] for order in orders if title_key(order["name"]) == key)
            raise InputError(f"{where} names {name} {count} times. Give it once, with a quantity.")
    return orders
