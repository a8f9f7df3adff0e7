"""The words of wishes. Each pattern reads folded text without apostrophes."""

import re

from moviefinder.recommend.tones import MOODS

_GENRES = {
    "action": r"(?<!live[ -])action",
    "adventure": r"adventures?",
    "animation": r"animat(?:ed|ions?)|cartoons?|anime",
    "biography": r"biograph\w+|biopics?|true story",
    "comedy": r"comed\w+|funny|funnier|laughs?|jokes|humou?r\w*|hilarious|rom-? ?coms?",
    "crime": r"crime",
    "documentary": r"documentar\w+",
    "drama": r"dramas?",
    "fantasy": r"fantas(?:y|ies)",
    "history": r"historical|history|period (?:piece|film|movie)s?",
    "horror": r"horrors?|scary|scarier|frightening",
    "musical": r"musicals?",
    "mystery": r"myster(?:y|ies)|whodunn?its?",
    "romance": r"romances?|romantic|love story|rom-? ?coms?",
    "science fiction": r"sci[ -]?fi|science[ -]fiction",
    "sport": r"sports?",
    "thriller": r"thrillers?|suspense\w*",
    "war": r"war",
    "western": r"westerns?",
    "black-and-white": r"black[ -]?(?:and|&)[ -]?white",
    "silent": r"silent",
}
_THEMES = """heist|zombie|vampire|werewolf|superhero|christmas|spy|martial arts|time travel|slasher
    |gangster|noir|disaster|monster|ghost|prison|teen|coming of age|post apocalyptic|cyberpunk
    |satire|dinosaur|pirate|samurai|courtroom|found footage|serial killer|shark|robot|stop motion"""


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


NAMED = [
    *(("genres", name, True, _rule(rule)) for name, rule in _GENRES.items()),
    ("genres", "animation", False, _rule(r"live[ -]action|real (?:actors|people)")),
    ("genres", "black-and-white", False, _rule(r"in colou?r")),
    ("origins", "English", False, _rule(r"foreign|subtitle[sd]")),
    ("origins", "Japanese", True, _rule(r"anime")),
    *(
        ("themes", theme, True, _rule(theme.replace(" ", "[ -]") + "s?"))
        for theme in map(str.strip, _THEMES.split("|"))
    ),
]
AS_WELL = _rule(r"\w+ier|some|bit|plus|add|touch|more|also|too|as well")
FAMILY = _rule(
    r"(?:family|kid|child)[ -](?:friendly|safe)"
    r"|family(?! drama)(?<!about family)(?<!about a family)"
    r"|(?<!as a )(?<!was a )kids?|childrens?|toddlers?|all ages"
    r"|(?:\d|1[0-2])[ -]?(?:year|yr)s?[ -]olds?"
)
FOR_A_CHILD = _rule(
    r"(?:family|kid|child)[ -](?:friendly|safe)|family (?:film|movie|night)s?|all ages|toddlers?"
    r"|(?:for|with) (?:the |my |our )?(?:kids|children|family)|(?:kids|childrens) (?:film|movie)s?"
    r"|(?:\d|1[0-2]|two|three|four|five|six|seven|eight|nine|ten)[ -]?(?:year|yr)s?[ -]olds?"
)
MOOD_NAMES = {
    name: _rule(re.sub(r"-", "[ -]?", said).replace("cosy", "co[sz]y"))
    for name, said in MOODS.items()
}
NOT_FAMILY = _rule(
    r"(?:not|no|nothing|without)(?: for| a| the)? (?:kids?|childrens?|family)"
    r"|(?:kids|children) are (?:asleep|in bed|away|out)|for (?:us |the )?(?:adults|grown[ -]?ups)"
    r"|(?:just|only) (?:me|us)(?! and)|adults only|(?:on my|on our) own"
)
NUMBERS = {
    word: number
    for number, word in enumerate(
        """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty""".split(),
        1,
    )
} | {"few": 5, "couple of": 2, "decade": 10}
LATELY = _rule(rf"(?:last|past) (\d\d?|{'|'.join(NUMBERS)})(?: or so)?(?: years|(?<=decade))")
CENTURY = _rule(r"(this|21st|last|20th) (?:century|millennium)")
NEXT_DECADE = _rule(r"decade (?:before|after|earlier)|(?:previous|next|following) decade")
LONG_GENRES = """documentary documentaries animated animation adventure thriller thrillers comedies
    romantic mystery westerns musicals mysteries fantasy cartoons biography""".split()
AMOUNTS = {"an": 1.0, "one": 1.0, "two": 2.0, "three": 3.0, "ninety": 90.0}
LENGTH = re.compile(
    r"\b(?:(?P<low>\d{1,3}(?:\.\d)?) ?(?:-|to|and) ?)?"
    rf"(?P<amount>\d{{1,3}}(?:\.\d+)?|{'|'.join(AMOUNTS)})(?P<half> and a half)?(?P<plus>\+)?[ -]?"
    r"(?:(?P<hours>hours?|hrs?|h)(?P<half_after> and a half)?(?: ?(?P<extra>[1-5]\d)(?: ?min\w*)?)?"
    r"|minutes?|mins?)\b"
)
AT_LEAST = re.compile(r"\b(?:over|at least|more than|longer than|above|minimum(?: of)?) $")
VAGUE_LENGTH = _rule(r"(short(?:er)?|quick(?:er)?|long(?:er)?)(?! (?:day|week|time|flight|as))")
_NUMBER = r"(?:10|\d)(?:\.\d+)?(?![\d.]*\d)"
_SCALE = r" ?(?:/ ?(?:10|5)|out of (?:10|5)|stars?)"
RATING = re.compile(
    r"\b(?:rated|rating|scores?|scored|imdb)"
    r"(?: (?:of|at least|above|over|minimum|more than|higher than))*"
    rf"[ :>=]*(?P<after>{_NUMBER})\+?(?P<scale_after>{_SCALE})?"
    rf"|(?<![\d.])(?P<before>{_NUMBER})\+?(?P<scale>{_SCALE}| rat(?:ing|ed)| on imdb)\b"
)
WELL_RATED = _rule(r"(?:highly|well|top|best|high)[ -]rat(?:ed|ings?)|acclaimed")
DATE = re.compile(
    r"(?:\b(?:(?P<before>before|pre|older than|until|up to)"
    r"|(?P<after>after|post|since|newer than))[ -])?"
    r"(?:the )?(?P<date>(?:(?:early|mid|late)[ -])?\b(?:(?:19|20)?\d0s|19\d\d|20[0-3]\d"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine|nough)ties)\b)"
    r"(?P<on> (?:onwards?|(?:or|and) (?:later|newer|after))\b)?"
)
VAGUE_AGE = _rule(
    r"(?P<newer>newer|more (?:recent|modern|new))|(?P<older>older|more old)"
    r"|(?P<new>recent(?:ly)?|modern|lately|latest|new releases?)|(?<!year[ -])(?<!years )old"
    r"|classics?"
)
SERVICE = re.compile(
    r"\b(?P<known>netflix|hulu|disney(?= ?\+| plus)|(?<=on )disney|prime video|amazon|(?<=on )prime"
    r"|hbo|(?<=on )max|apple tv|paramount(?= ?\+| plus)|peacock|mubi|criterion|shudder|tubi|kanopy"
    r"|crunchyroll|iplayer|starz|britbox)\b|\b(?:stream(?:ing|s)?|available) on (?P<other>\w[\w+]*)"
)
_DENIAL = re.compile(
    r"\b(?:no|not|non|zero|nothing|never|neither|minus|skip|lose|drop|ditch|remove"
    r"|(?:leave|leaving|cut|take) out|exclud\w+|none of (?:them|those)|other than|apart from"
    r"|without|less|fewer|except|avoid|isnt|arent|dont|hate|dislike"
    r"|(?:any|every)thing but|cant stand|(?:sick|tired) of|(?:^|, |its |are |is )too)[ -]"
    r"(?:(?:an?|the|any|too|so|as|very|that|really|more|much|in|into|with|want|like|by|from|over"
    r"|anything|longer|than|fan|of|mood|for|\w+,? n?or)[ -])*$"
)


_DISMISSAL = re.compile(
    r"(?: (?:and|or) \w+)?(?: films| movies)?(?: both| just| really)? (?:bores?\b|arent|isnt"
    r"|(?:are|is) (?:not|out\b|boring|torture|awful|for babies))"
)


def is_dismissed(rest: str) -> bool:
    """Whether the text after a word turns it down, as in (musicals) "bore me"."""
    return bool(_DISMISSAL.match(rest))


def is_denied(lead: str) -> bool:
    """Whether the text before a word ends in a denial of it, as in "nothing too" (scary)."""
    return bool(_DENIAL.search(lead[-60:]))
