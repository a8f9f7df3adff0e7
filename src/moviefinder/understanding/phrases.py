"""The set phrases of a conversation. Each is matched against a clause's plain words."""

import re

from moviefinder.understanding.clauses import TALK, Clause

_LEAD = (
    r"(?:(?:honestly|tbh|cmon|bot|ok|okay|so|and|but|now|well|oh|hm+|actually|alright|right|fine|please|just|yes|no|also"
    r"|anyway|cool|great|thanks|hello|lets|(?:can|could|would|will) (?:you|we|i)|id like to"
    r"|i (?:want|need|wanna)(?: to)?|unrelated|btw|then) )*"
)
_OTHER = r"(?:another|a different|different|a new|new|an other|one more|a second|next|some other)"
_FEELING = (
    r"(?:loved?|liked|hated?|enjoy(?:ed)?|adored?|disliked?|cant stand|couldnt stand"
    r"|(?:didnt|dont|did not|do not|never) (?:really )?(?:like|enjoy|care for)d?)"
)
_ADVERB = r"(?:(?:really|absolutely|totally|already|just|kinda|also|always|quite|actually) )*"


def _rule(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"{_LEAD}(?:{'|'.join(alternatives)})(?: |$)")


NEW_SEARCH = _rule(
    r"(?:start|begin) (?:all )?(?:over|again|afresh|fresh|from scratch)(?! is| in| with)",
    r"restart|reset|from (?:scratch|the top)(?: then| please)?$",
    r"(?:clear|wipe) (?:everything|it all|all|this|that)(?: and \w+ (?:again|over))?",
    r"(?:scrap|forget|never ?mind|nvm|drop|leave) (?:about )?(?:this|that|it|all (?:of )?that)"
    r"(?: one| film| search)?$",
    r"(?:(?:i |im |ive )?(?:also |now |actually )?"
    r"(?:have|got|do|try|start|find(?: me)?|need|looking for"
    r"|search(?:ing)? for|look for|thinking of|help (?:me )?(?:find|with)|time for|heres|on ?to"
    r"|move on to) )?"
    rf"(?:the )?{_OTHER} (?:film|search(?! party)"
    r"|one(?! (?:of|who|is|was|gets|dies|has|on|to|in|at)))",
    r"(?:i |ive )?(?:have|got|do|try|find) (?:another|one more|something (?:else|different))"
    r"(?! guess| try| go)",
    r"try this(?: one)?(?: instead)?|something (?:completely |totally )?different$|unrelated",
    r"(?:now|next|also) (?:im|i am|i) (?:looking for|trying to|need|want to find)",
    r"(?:im|i am|i) (?:also|now) (?:looking for|trying to|need|want to find)",
)
SEEKING = re.compile(
    r"\b(?:(?:whats|what is|what was|which|what) (?:the |that )?(?:name of (?:the |that )?)?"
    r"(?:\w+ )?(?:film|one|cartoon) (?:called )?(?:where|with|about|in which)"
    r"|(?:looking|searching) for an?|trying to (?:find|remember)|help me find|name of (?:a|one))\b"
)
MORE = _rule(
    r"(?:keep|carry) (?:on )?(?:going|trying|looking|searching|guessing|on|at it|them coming)",
    r"(?:continue|go on|more|next|others|again|retry)$"
    r"|(?:continue|resume) (?:the )?(?:search\w*|look\w*|please)",
    r"(?:dont|do not|never) (?:give up|stop)"
    r"|(?:try|guess|search|look|go) (?:again|harder|once more|some more)",
    r"(?:(?:show|give|get|got|have you got|do you have|are there|see|try|list|load|have)"
    r"(?: me| us)? )?"
    r"(?:(?:any|some|a few|a couple|the|five|5|a) )?"
    r"(?:more|other|others|next|different|further|rest)"
    r"(?: (?:ones|options|results|films|candidates|guesses|ideas|suggestions|five|5|few|page|batch"
    r"|possibilities|matches|set|lot|please|titles|choices)\b.{0,25})?$",
    r"(?:what|anything) else(?: (?:have |do )?you (?:got|have)| is there| could it be| matches"
    r"| fits)?$",
    r"(?:give it |have |do |try )?(?:one more|another) "
    r"(?:round|try|go|shot|guess|attempt|batch|page)",
    r"im not (?:done|giving up)",
)
SPOILERS = _rule(
    r"(?:show|include|allow|with|give)(?: me)?(?: the)? (?:spoilers|endings)$",
    r"spoilers (?:are )?(?:on|ok|okay|fine|please)$|(?:i )?dont (?:mind|care about) spoilers$",
)
RECOMMEND = re.compile(
    rf"^{_LEAD}(?:"
    r"(?:(?:show|give|find|got|are there|is there|know)(?: me)? )?(?:any |some )?"
    r"(?:more|others?|another(?: one)?|something(?: else)?|anything(?: else)?"
    r"|(?:more |other )?(?:films|ones|stuff))"
    r" (?:just )?(?:like|similar|in the (?:same )?(?:vein|style)|along)\b"
    r"|similar (?:films|ones|stuff|to)\b|same (?:vibe|kind|sort|feel|style|energy)"
    r"|(?:(?:any|some|got any|give me|i need|need)(?: some)?(?: \w+)? )?"
    r"(?:recommend\w*|suggest(?:ions?)?)\b"
    r"|(?:whats|what is|what are|what films are|anything|show me whats) (?:\w+ )?"
    r"(?:hot|trending|popular|new|good(?! about)|worth|everyone|people)\b"
    r"|(?:trending|popular)(?: films| now| right now| this week)*$|surprise me"
    r"|pick (?:me )?(?:something|a film)"
    r"|(?:im )?in the mood for|what (?:else )?(?:is|s) (?:like|similar)"
    r"|(?:(?:i )?(?:just )?(?:need|want|fancy)|give me|find me) "
    r"(?:something|an? (?:good|feel good|fun|nice|great))\b"
    r")|\b(?:what|which)(?: \w+){0,4} (?:should|shall|could|can|would|might|do|to)(?: i| we)?"
    r" (?:watch|see next|put on)\b(?! it| this)"
    r"|\b(?:would|might|will) (?:i|we) (?:like|enjoy)\b(?! it| this)"
    r"|\b(?:think )?(?:id|i would|i might) (?:like|enjoy)$"
    r"|\b(?:something|anything|film)(?: \w+){0,2} to watch\b"
    r"|\bdouble (?:bill|feature)\b|\b(?:you|any|some) recommend\w*\b(?! it| this)|\bfilm night\b"
    r"|\bfor tonight$"
)
_UNNAMED = (
    r"(?:an?|one|this|that|some) (?:\w+ ){0,3}(?:film|cartoon) (?:about|with|where|in which|that)\b"
)
_PLACE = r"(?:the |number )?(?:\d|first|second|third|last|1st|2nd|3rd)(?: one| two)?"
_LISTED = (
    rf"(?:{_PLACE}(?: (?:and |or )?{_PLACE})*"
    rf"|(?:(?:all|both) (?:of )?)?(?:them|these|those)(?: all| both)?"
    r"|all (?:three|3)|both)(?: already| before| and .*)?$"
)
PREFERENCE = re.compile(
    rf"^{_LEAD}(?:(?:i|we) {_ADVERB}(?:{_FEELING}|like) (?!{_UNNAMED})"
    rf"|{_ADVERB}{_FEELING} (?:it|that|this)\b"
    rf"|(?:(?:ive|i have|i) )?(?:havent |not |never )?{_ADVERB}"
    rf"(?:seen|watched|saw|{_FEELING}) {_LISTED}"
    rf"|(?:(?:ive|i have|i havent|i have not) {_ADVERB}|already |i already )(?:seen|watched)"
    r" (?!(?:it|this|that|an?|some|on|in|as|parts?|bits?|half"
    r"|the (?:film|trailer|end\w*|start))\b)\w+(?: \w+){0,7}$"
    r"|(?:i )?(?:havent|have not) (?:seen|watched) (?:it|that|this)(?: one)?(?: yet)?$"
    r"|(?:i |id )?(?:give|rate) (?:\w+ ){1,8}(?:\d+|one|two|three|four|five) "
    r"(?:stars?|10|out of \w+)$"
    r"|(?:cant stand|not (?:a|much of a) (?:big )?fan of|(?:im )?(?:a )?(?:big|huge) fan of"
    r"|im not into) "
    rf"|(?:(?:ive|i have|i) )?{_ADVERB}(?:seen|watched) (?:it|that|this)(?: one)?"
    rf"(?: already| before)?$"
    rf"|(?:ive|i have) {_ADVERB}(?:seen|watched) .*\b{_FEELING} it"
    r"|(?:add|put|save|remove|take|mark) .{1,60} "
    r"(?:(?:to|on|in|from|off) (?:my|the) (?:\w+ )?(?:(?:watch ?)?list|(?:dis)?likes|favou?rites"
    r"|history)|for later|as (?:un|not |dis)?(?:seen|watched|liked))"
    r"|(?:i |id )?(?:give it |rate it |rate this )?(?:\d+|one|two|three|four|five|ten) "
    r"(?:stars?|10|out of \w+)\b"
    r"|(?:show|list|what are|whats on|what is on|erase|clear|delete|forget)(?: me)?(?: all)? my"
    r" (?:tastes?|likes|dislikes|preferences|history|watch ?list|favou?rites)"
    r"|undo(?: that| it)?$|my favou?rites?(?: films?)? (?:is|are)"
    r"|(?:i )?want to (?:see|watch) (?:it|that|this)\b"
    r"|thumbs (?:up|down))|\b(?:one of|is) my (?:all time )?favou?rites?\b"
    r"|^not (?:for me|my (?:thing|taste))$"
)
HELP = _rule(
    r"help(?: me)?(?: please)?$|what (?:can|do|should) (?:you|i) (?:do|type|say|ask)|who are you"
    r"|what are you|what else can you do",
    r"how (?:do|does|can|should) (?:i use|this(?: thing)? work|it work|you work|i start)"
    r"|what is this$|whats this$",
    r"(?:are )?you (?:still )?there|how are you|whats up|(?:is )?any(?:one|body) there|commands"
    r"|instructions|test(?:ing)?$",
    r"(?:help me|(?:im |i am )?(?:looking|trying) (?:for|to find)|find)"
    r"(?: find| me| with)? an? film(?: for me)?$|help finding a film$",
)
THANKS = frozenset(
    """amazing appreciate appreciated awesome grateful legend lifesaver obliged perfect
    thanks""".split()
)
FAREWELLS = frozenset("bye goodbye goodnight cya later farewell quit exit ciao night".split())
_COURTESY = TALK | THANKS | FAREWELLS
_COURTESY |= set(
    """afternoon alright anyway anyways best bot bunch day done effort enough evening friend hello
    help helping lot many million morning nevermind problem saved see time trying worries""".split()
)
_SECOND_THOUGHTS = TALK | set(
    """back bad before chose confirmed different earlier hang hold mistake mistaken nevermind nvm
    picked plot read reading realised realized reflection second soon spoke thoughts trailer turns
    unconfirm undo watched we whoops""".split()
)
_REGRET = re.compile(
    r"\b(?:wrong|mistake|mistaken|go back|take (?:it|that) back|spoke too soon|unconfirm"
    r"|scratch that"
    r"|(?:not|isnt|wasnt|cant be|dont think (?:its|thats|this is|it is))(?: actually| really)?"
    r" (?:it|this|that|the|right|my|mine|what))\b"
)


def is_courtesy(clause: Clause) -> bool:
    """A greeting, thanks or goodbye, and nothing more."""
    words = set(clause.words)
    marked = words & {"hello", "morning", "evening", "afternoon", "worries", *THANKS, *FAREWELLS}
    set_phrase = re.search(r"\bsee (?:you|yes)|\ball good|\bthats all", clause.plain)
    return bool(HELP.match(clause.plain)) or (words <= _COURTESY and bool(marked or set_phrase))


def is_second_thought(clause: Clause) -> bool:
    """Whether the clause says nothing of any plot, in the words of someone who may have erred."""
    return _SECOND_THOUGHTS.issuperset(clause.words)


def is_regret(clause: Clause) -> bool:
    return is_second_thought(clause) and bool(_REGRET.search(clause.plain))
