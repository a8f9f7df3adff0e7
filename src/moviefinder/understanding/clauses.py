"""Cut a message into clauses of plain words, and tell talk about the search from plot."""

import re
from dataclasses import dataclass
from itertools import pairwise

from moviefinder.language.text import fold

_BREAK = re.compile(r"[.!?,;:\n…]+(?!(?<=[.,:])\w)|(?<=[a-z]),| [-\u2013\u2014]+ |(?= but )")
_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*|[👍✅👎❌]")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_SPELLINGS = {
    spelling: word
    for line in """yes: yeah yea yep yup ya yah ye yess yesss yeh y aye 👍 ✅
    no: nah naw noo nooo n 👎 ❌
    nope: nop
    none: non
    the: teh
    how: hw
    thanks: thx ty thanx thnx tysm thank cheers ta thks
    please: pls plz
    definitely: def defo definately deffo
    these: thse thes
    those: thos thoes thoose
    what: wat wut wht
    whats: wats
    more: moar mor
    them: em
    your: ur
    really: rly realy
    sorry: sry soz
    because: cuz coz bc
    give: gimme
    let: lemme
    hello: helo hi hey heya hiya yo howdy hii hiii heyy heyyy helloo hullo sup greetings
    film: movie flick
    films: movies flicks
    you: u ya'll
    not: nt
    isnt: aint
    dunno: idk
    something: smth sth somethin
    recommend: reccomend recomend reccommend rec
    recommendations: recs""".splitlines()
    for word, spellings in [line.strip().split(": ")]
    for spelling in spellings.split()
}
NEGATIONS = frozenset(
    """arent cant couldnt didnt doesnt dont incorrect isnt misses neither never no none nope nor not
    nothing wasnt werent without wrong""".split()
)
# Words in which people talk about the list. A clause with any other word is about the film.
TALK = NEGATIONS | frozenset(
    """100 a about above absolutely actually afraid after again ah aha ahh ahhh alas all almost
    already also am an and another answer any anything are as at aw awesome aww bang be been believe
    bell bells bingo boo boom both brilliant bro bruh buddy but by can candidates certain certainly
    check checked checking chief choice choose clearly close confirm cool correct could count counts
    course cross damn definitely did ding discard ditto do does drop dude duh either eliminate em
    even exactly exclude fair familiar far few film films finally fine fit fits five for forget
    found from genius get give go god gonna good goodness gosh got gotta great guess guesses guys ha
    haha has have having he heard heck hey hm hmm hmmm holy honestly i id ill im in indeed is it its
    ive just knew know legend lets like list listed lmao lol look looked looking looks lot luck man
    match matches mate maybe me mean meant meh mind mine miss much must my nailed need nice now
    number obviously of ofc off oh ohh ok okay omfg omg on one ones oof ooh oops option options or
    out pal percent perfect pick please positive pretty probably quite really remember remove result
    results rid right ring rings rule sadly say scratch see seem seems seen select shown sigh skip
    so sorry sound sounds spot still strike suggestions sure surely take tbh than thanks that thats
    the them then there these they theyre think thinking this tho those though thought to too
    totally ugh uh um unfortunately unfortunatly up very wait want wanted was way we well welp were
    what which whoa whole winner with woah would wow wtf yay yes yet yikes you your youre""".split()
)
WH_WORDS = frozenset("who whos whom whose what whats when where wheres why how hows which".split())
AUXILIARIES = frozenset(
    "is are was were does do did can could has have had will would should isnt wasnt".split()
)
_KINDS = AUXILIARIES | {"year", "actor", "country", "one"}
_LEAD_IN = re.compile(r"^(?:(?:hm+|um+|uh|oh|ok|okay|so|and|also|but|wait|well|btw|please|yes) )+")
_REQUEST = re.compile(r"(?:tell|remind|show|give|list|explain|describe|summari[sz]e|spoil)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    """As written, with its closing punctuation."""
    words: tuple[str, ...]
    """Folded, without apostrophes, and with slang spelt out."""
    starts: tuple[int, ...]

    @classmethod
    def of(cls, text: str) -> "Clause":
        found = list(_WORD.finditer(text))
        plain = [fold(word[0]).replace("'", "") for word in found]
        words = tuple(_SPELLINGS.get(word) or _unstretched(word) for word in plain)
        return cls(text, words, tuple(word.start() for word in found))

    @property
    def plain(self) -> str:
        return " ".join(self.words)

    @property
    def is_talk(self) -> bool:
        return TALK.issuperset(self.words)

    @property
    def is_negative(self) -> bool:
        return not NEGATIONS.isdisjoint(self.words)

    @property
    def is_question(self) -> bool:
        first, second, *_ = [*_LEAD_IN.sub("", self.plain).split(), "", ""]
        if first == "which" and second not in ("is", "was", "he", "she", "they", "i", "the"):
            return bool({"it", "this"} & {*self.words}) or "?" in self.text or second in _KINDS
        if first in ("when", "where", "which") and "?" not in self.text:
            return second in AUXILIARIES or second == "to"
        if first in ("was", "were", "had", "has", "could", "would", "should", "wasnt", "isnt"):
            # "had a dog in it" and "could be French" leave out their subject.
            hurried = second in ("a", "an", "be", "have", "been", "to", "in", "on", "set", "about")
            return "?" in self.text or not hurried
        return first in WH_WORDS or first in AUXILIARIES or bool(_REQUEST.fullmatch(first))

    def split(self, at: int) -> tuple["Clause", "Clause"]:
        return Clause.of(self.text[: self.starts[at]]), Clause.of(self.text[self.starts[at] :])


def _unstretched(word: str) -> str:
    """ "youuu" is "you". Numerals such as "iii" stay."""
    if not (found := _STRETCHED.search(word)) or found[1] in "ix":
        return word
    return _SPELLINGS.get(short := _STRETCHED.sub(r"\1", word), short)


def clauses_of(text: str) -> list[Clause]:
    ends = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    clauses = (Clause.of(text[start:end]) for start, end in pairwise(ends))
    return [clause for clause in clauses if clause.words]


def joined(clauses: list[Clause]) -> str:
    return "".join(clause.text for clause in clauses).strip(" ,;:\n")
