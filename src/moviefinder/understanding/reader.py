"""Turn a message's parts into commands. The model says what each does; the scene, to what."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from moviefinder.catalog.film import Film
from moviefinder.understanding import commands as c
from moviefinder.understanding import corrections
from moviefinder.understanding.answers import OPTIONS, is_hedged, read_answers, stated_option
from moviefinder.understanding.buttons import exact_parts
from moviefinder.understanding.clues import TELLING, clue_commands
from moviefinder.understanding.doubts import cheapened
from moviefinder.understanding.references import NUMBERS, Mention, resolve
from moviefinder.understanding.scene import Lookups, Scene
from moviefinder.understanding.tagger import FILLER, Part, tag
from moviefinder.understanding.title_spans import with_titles
from moviefinder.understanding.wishing import ASKING, lists_named, marks_of, read_wish

_DETAILS = (*TELLING, "fix", "deny", "drop")
_VERDICTS = ("confirm", "reject", "none", "maybe", "restore")
_MARKS = ("liked", "disliked", "seen", "want", "unseen", "unmark", "rate")
_COURTESIES = (FILLER, "hello", "thanks", "bye", "remark", "help")
_BARE = ("yes", "no")


def read(
    text: str, scene: Scene, lookups: Lookups, by_model: Callable[[], list[Part]] = list
) -> list[c.Command]:
    """`by_model` gives a language model's parts, or none."""
    parts = exact_parts(text, scene, lookups) or by_model()
    if not parts:
        titles = [film.title for film in (*scene.shown, *scene.rejected)]
        tuning = lookups.engine.settings.advanced.reading
        parts = tag(text, scene.phase, tuning, titles, lookups.engine.is_famous_title(text))
    return _Reading(parts, text, scene, lookups).commands()


class _Reading:
    def __init__(self, parts: list[Part], text: str, scene: Scene, lookups: Lookups) -> None:
        self.text, self.scene, self.lookups = text, scene, lookups
        self.tuning = lookups.engine.settings.advanced.reading
        parts = [with_titles(part, scene, lookups) for part in cheapened(parts, scene, self.tuning)]
        self.parts = [self._in_scene(part) for part in parts]
        self.acts = {part.act for part in self.parts}
        self.out: list[c.Command] = []
        self.subject = [scene.focus] if scene.focus else []
        """What a part with no mention is about: the films last named, or the one in focus."""
        self.named: dict[str, list[Film]] = defaultdict(list)

    def commands(self) -> list[c.Command]:
        if "undo" in self.acts and self.acts.isdisjoint({*_VERDICTS, "drop"}):
            self.out.append(c.Undo())
        self._search_anew()
        self._short_answers()
        for part in [each for each in self.parts if each.act != FILLER][-self.tuning.most_parts :]:
            self._part(part)
        goes_on = self.scene.is_searching or self._gave(c.Reject, c.NewSearch)
        if goes_on and not self._gave(c.Confirm):
            is_all = self.acts <= {*TELLING, FILLER, "remark"}
            whole, engine = self.text if is_all else "", self.lookups.engine
            self.out += clue_commands(self.parts, whole, self.scene, self._gave(c.Answer), engine)
        self._wish()
        self.out.sort(key=lambda each: isinstance(each, c.More) and bool(each.films))
        if self._gave(c.Confirm):
            self.out = [each for each in self.out if not isinstance(each, c.Clarify)]
        return [*self.out] or [c.Chat("unclear")]

    def _in_scene(self, part: Part) -> Part:
        """Some acts mean another where the scene gives them nothing to act on."""
        scene, act, size = self.scene, part.act, len(part.text.split())
        is_long = size >= self.tuning.description_words
        if act.startswith("ask.") and not part.films and not scene.focus and act != "ask.career":
            if scene.phase == "recommendation" and self._doubts(part):
                act = "wish"
            elif not scene.shown or (act == "ask.plot" and scene.is_searching):
                act = "clue" if scene.is_searching else "describe" if is_long else act
        elif act == "wish" and scene.is_searching:
            act = "clue" if part.text == self.text else act
        elif act in ("clue", "fix", "deny") and scene.phase == "recommendation":
            act = "describe" if act == "clue" and is_long else "wish"
        elif act == "confirm" and scene.phase == "recommendation" and len(part.films) == 1:
            is_count = part.films[0].isdecimal() and NUMBERS.get(part.films[0], 0) > len(
                scene.shown
            )
            act = "wish" if is_count and size > 1 else act
        elif act == "drop" and scene.phase == "recommendation":
            act = "unwish"
        elif act == "more" and scene.phase in ("qa", "discovery") and not scene.request:
            act = "like" if scene.focus else "help"
        elif act == "confirm" and scene.phase == "discovery" and part.films:
            act = "title"
        return replace(part, act=act)

    def _doubts(self, part: Part) -> bool:
        return part.chance < self.tuning.sure

    def _having(self, *acts: str) -> list[Part]:
        return [part for part in self.parts if part.act in acts]

    def _gave(self, *kinds: type[c.Command]) -> bool:
        return any(isinstance(each, kinds) for each in self.out)

    def _search_anew(self) -> None:
        """Start a new search if the message calls for one. A long description stays whole."""
        scene, told = self.scene, self._having(*TELLING)
        text = " ".join(part.text for part in told)
        if self.acts & {*ASKING} and len(text) < len(self.text) / 2:
            self.parts = [part for part in self.parts if part.act not in ("new", *TELLING)]
            return
        is_post = len(self.text) > self.tuning.post_chars and len(text) > len(self.text) / 2
        takes_back = any(not self._doubts(part) for part in self._having("reject", "none"))
        asked = self._having("new") if told or not self._is_busy else []
        least = self.tuning.certain if told and scene.is_searching else self.tuning.sure
        is_announced = any(part.chance >= least for part in asked)
        if is_announced or (asked and self.acts <= {"new", *_COURTESIES}):
            is_new, is_sure = True, is_announced
        elif scene.is_searching and scene.clues:
            is_new, is_sure = self._is_another_film(told, text), True
        else:
            is_new = bool(told) and not (scene.confirmed and takes_back)
            is_sure = not told or not self._doubts(max(told, key=lambda part: len(part.text)))
        if not is_new:
            return
        if not is_sure and (scene.phase == "qa" or scene.is_searching):
            self.out.append(c.Clarify("new", clue=text))
            self.parts = []
            return
        self.out.append(c.NewSearch())
        gone = (*OPTIONS, "option", "none", "confirm", "more", "undo")
        self.parts = [p for p in self.parts if p.act not in gone and (p.act != "reject" or p.films)]
        if is_post:
            self.parts = [Part("tv" if "tv" in self.acts else "describe", self.text)]
        if told:
            self.scene, self.subject = Scene("refinement"), []

    @property
    def _is_busy(self) -> bool:
        """Whether "that's another film" only explains a correction or a question."""
        return any(act == "drop" or act.startswith("ask.") for act in self.acts)

    def _is_another_film(self, told: list[Part], text: str) -> bool:
        scene, fresh = self.scene, max((part.freshness for part in told), default=0)
        fresh = max([fresh, *(part.chance for part in self._having("new") if told)])
        is_only_told = self.acts <= {*TELLING, *_COURTESIES, *_BARE, "new", "confirm"}
        if fresh < self.tuning.may_be_fresh or not is_only_told:
            return False
        if scene.phase == "ended" and (fresh > 1 - self.tuning.may_be_fresh or text in scene.clues):
            return True
        return corrections.is_another_film(text, scene.clues, self.lookups.engine, self.tuning)

    def _short_answers(self) -> None:
        """A lone yes or no answers the reply's closing question, and all else the lettered ones."""
        scene, replies = self.scene, self._having(*OPTIONS, "option")
        if len(replies) == 2 and len(scene.questions) < 2 and {p.act for p in replies} == {*_BARE}:
            self.parts.remove(replies.pop(0))  # "Yeah no" and "no, yes" mean their last word.
            self.acts = {part.act for part in self.parts}
        telling = [
            part
            for part in self._having("clue", "deny", "fix")
            if any(stated_option(part, question, self.tuning) for question in scene.questions)
        ]
        is_bare = replies and all(p.act == replies[0].act and not p.things for p in replies)
        is_lone = is_bare and replies[0].act in _BARE and not telling
        if is_bare and scene.offer and replies[0].act != "unsure":
            self.out += scene.offer if OPTIONS.get(replies[0].act) == "yes" else [c.Chat("fine")]
            return
        if is_lone and (len(replies) == 1 or len(scene.questions) < 2) and "none" not in self.acts:
            if self.acts.isdisjoint({*_VERDICTS, "fix", "deny", "drop", "undo", "more", "title"}):
                self._bare(replies[0])
            return
        answers = read_answers(
            [p for p in self.parts if p in replies + telling], scene.questions, self.tuning
        )
        self.out += answers
        if replies and not answers and self.acts <= {*OPTIONS, "option", *_COURTESIES}:
            self._unasked(replies[0])

    def _bare(self, part: Part) -> None:
        scene, is_alone = self.scene, self.acts <= {part.act, *_COURTESIES}
        if scene.phase == "ended" or (part.act, scene.phase) == ("yes", "qa") or not scene.shown:
            if is_alone:
                goes_on = (part.act, scene.phase) == ("yes", "ended")
                self.out.append(c.More() if goes_on else c.Chat("fine"))
        elif part.act == "yes" and self.acts.isdisjoint(_DETAILS):
            self._verdict(replace(part, act="confirm"))
        elif part.act == "no" and scene.phase == "qa" and scene.confirmed:
            if self.text == part.text:
                self.out.append(c.Clarify("reject", [scene.confirmed.film_id]))
        elif part.act == "no" and self.acts <= {"no", *TELLING, *_COURTESIES}:
            self._verdict(replace(part, act="reject" if scene.focus else "none"))

    def _unasked(self, part: Part) -> None:
        """A short answer that fits no open question."""
        focus = self.scene.focus if self.scene.phase == "refinement" else None
        if part.act == "option":
            self.parts = [replace(p, act="clue") if p is part else p for p in self.parts]
        elif focus and part.act == "agree":
            self._verdict(
                replace(part, act="confirm", chance=0 if is_hedged(part) else part.chance)
            )
        elif focus and part.act == "disagree":
            self.out.append(c.More([focus.film_id]))
        else:
            self.out.append(c.Chat("which_question" if self.scene.questions else "fine"))

    def _part(self, part: Part) -> None:
        act, scene = part.act, self.scene
        if act in _VERDICTS:
            self._verdict(part)
        elif act == "title":
            self._title(part)
        elif act in _MARKS:
            self._mark(part)
        elif act in ("like", "maker", "avoid"):
            self.named[act] += self._films(part)
        elif act.startswith("ask."):
            self._ask(part)
        elif act in ("which", "compare", "why"):
            films = self._films(part) if part.films or act == "why" else []
            if len(films) == 1 and act == "compare":
                films = [*filter(None, [scene.focus]), *films]
            ids = [*dict.fromkeys(_ids(films if len({*films}) > (act != "why") else scene.shown))]
            is_choice = self.lookups.recommender.read_wishes(part.text).keys() == {"minutes"}
            subject = (" ".join(part.things) or part.text) * (act == "which" or is_choice)
            asked = c.Why(ids) if act == "why" else c.Compare(ids, part.text, subject)
            self.out.append(asked if ids else c.Chat("which_film"))
        elif act == "more":
            self.out.append(c.More())
        elif act in ("spoil", "nospoil"):
            self.out.insert(0, c.Spoilers(act == "spoil"))
        elif act == "tastes":
            self.out.append(c.ShowTastes(lists_named(part)))
        elif (
            act.startswith("about.")
            or act in ("recap", "erase", "tv")
            or (act in (*_COURTESIES, "offtopic") and self.acts <= {*_COURTESIES, "offtopic"})
        ):
            self.out.append(c.Chat(act))

    def _mentions(self, part: Part) -> list[Mention]:
        on_list = part.act in (*_VERDICTS, "compare", "which", "why")
        besides = [film for films in self.named.values() for film in films] or self.subject
        found = [resolve(each, self.scene, self.lookups, on_list, besides) for each in part.films]
        if films := [film for each in found for film in each.films]:
            self.subject = films
        return found

    def _films(self, part: Part) -> list[Film]:
        """Those that the part is about. Of a mention that names none, the user is told."""
        found = self._mentions(part)
        for text, each in zip(part.films, found, strict=True):
            if each.problem:
                self.out.append(c.Chat(each.problem, text, _ids(each.nearest)))
        needs_film = part.act in ("like", "maker") and self.acts.isdisjoint({"watch", "wish"})
        if needs_film and not found and not self.subject:
            self.out.append(c.Chat("which_film"))
        return [*dict.fromkeys(f for each in found for f in each.films)] if found else self.subject

    def _verdict(self, part: Part) -> None:
        scene, act = self.scene, part.act
        if not part.films and (act == "none" or (act == "reject" and scene.phase == "qa")):
            films = [scene.confirmed] if scene.phase == "qa" and scene.confirmed else [*scene.shown]
            films = [f for f in films if f not in self.named["maybe"] + self.named["confirm"]]
        elif not part.films and act == "restore":
            films = [*scene.rejected[-1:]]
        elif (
            not part.films and not self.subject and act != "maybe" and part.text not in self._yeses
        ):
            # "That's it" and "that's not it" mean the first; after the latter the rest make way.
            films = [*scene.shown[:1]]
            if act == "reject" and len(scene.shown) > 1:
                self.out.append(c.More())
        else:
            films = self._films(part)
            if act == "reject" and not films and len(scene.shown) == 1 and not self.out:
                films = [*scene.shown]  # "No, the other one."
        self.named[act] += films
        if not films:
            is_told = self._gave(c.Chat)
            if act == "none" and scene.is_searching:
                self.out.append(c.More())
            elif not is_told and self.acts.isdisjoint(_DETAILS):
                self.out.append(c.Chat("which_one" if scene.shown else "fine"))
        elif act == "restore":
            self.out.append(c.Restore(_ids(films)))
        elif act in ("reject", "none"):
            self._costly(part, c.Clarify("reject", _ids(films)))
        elif len(films) > 1:
            self.out.append(c.Chat("which_one", films=_ids(films)))
        elif act == "maybe":
            self.out += [
                c.Focus(films[0].film_id) if films[0] in scene.shown else c.Name(films[0].film_id)
            ]
        elif films[0] != scene.confirmed or scene.phase != "qa":
            self.subject = films
            self._costly(part, c.Clarify("confirm", _ids(films)))
        elif self.acts <= {"confirm", "yes", *_COURTESIES}:
            self.out.append(c.Chat("remark"))

    @property
    def _yeses(self) -> list[str]:
        return [part.text for part in self._having("yes")]

    def _costly(self, part: Part, step: c.Clarify) -> None:
        is_hedged_on = step.step == "confirm" and self.subject == self.named["maybe"]
        taken: list[c.Command] = [step] if self._doubts(part) or is_hedged_on else step.taken()
        if taken == [step] and step.step == "reject" and self.scene.phase == "refinement":
            taken = [c.More(step.films)]
        self.out += [each for each in taken if each not in self.out]

    def _title(self, part: Part) -> None:
        scene, text = self.scene, next(iter(part.films), part.text)
        is_bare = len(self.text) - len(text) < 3
        [found] = self._mentions(replace(part, films=(text,)))
        film = next(iter(found.films), None)
        if film and film in scene.shown and is_bare and scene.clues != [text]:
            self._costly(part, c.Clarify("confirm", [film.film_id]))
            return
        follows_title = len(scene.clues) == 1 and self.lookups.matcher.knows(scene.clues[0])
        if not scene.is_searching or not scene.clues or (is_bare and follows_title):
            if not self._gave(c.NewSearch):
                self.out.append(c.NewSearch())
            if self.acts.isdisjoint(TELLING):
                self.out.append(c.AddClue(self.text if is_bare else text))
        elif not film:
            self.out.append(c.AddClue(text))
        self.out.append(c.Name(film.film_id) if film else c.Chat("unknown", text))

    def _mark(self, part: Part) -> None:
        is_settled = self.scene.phase in ("qa", "recommendation") or "confirm" in self.acts
        if not part.films and not is_settled and not self.named:
            return  # While searching, "I loved it" is about the film that is sought.
        if part.act in ("liked", "disliked") and part.films and self._is_kind_of_film(part):
            wish = f"{'no ' * (part.act == 'disliked')}{' '.join(part.films)}"
            self.parts = [Part("watch", wish) if each is part else each for each in self.parts]
            return
        films = self._films(part)
        self.named[part.act] += films
        if not films and not part.films:
            self.out.append(c.Chat("which_film"))
        for mark in marks_of(part, films, self.lookups.engine.settings.advanced.marks):
            [(kind, holds), *_] = mark.marks.items()
            is_doubted = self._doubts(part) and holds and not mark.rating
            self.out.append(c.Clarify(kind, [mark.film]) if is_doubted else mark)

    def _is_kind_of_film(self, part: Part) -> bool:
        """As in "I love 70s horror"."""
        text = part.films[0]
        is_title = self.lookups.engine.is_famous_title(text) or not text.islower()
        return not is_title and bool(self.lookups.recommender.read_wishes(text))

    def _ask(self, part: Part) -> None:
        films, topic = self._films(part), part.act.removeprefix("ask.")
        subject = " ".join(part.things)
        if films or (topic == "career" and subject):
            ids = _ids(films) or [""]
            self.out += [
                c.Ask(film, part.text, topic, subject) for film in ids[: self.tuning.most_asked]
            ]
        elif not part.films:
            self.out.append(c.Chat("which_film"))

    def _wish(self) -> None:
        parts = self._having(*ASKING, "wish", "unwish", "more")
        acts = {part.act for part in parts}
        if self.scene.phase != "recommendation":
            acts.discard("more")
        if self.named["avoid"] and self.scene.phase == "recommendation":
            acts.add("avoid")
        if self._gave(c.AddClue) and acts <= {"wish"}:
            return
        if not acts or (acts <= {"like", "maker"} and not self.named["like"] + self.named["maker"]):
            return
        wish, earlier = read_wish(parts, self.named, self.scene, self.lookups), self.scene.request
        is_same = earlier and wish.goes_on and wish.wishes == earlier["wishes"]
        if not is_same or wish.limit or wish.without or wish.unmet:
            self.out.append(wish)
        elif not self.out:
            self.out.append(c.Chat("no_such_wish"))


def _ids(films: Sequence[Film]) -> list[str]:
    return [film.film_id for film in films]
