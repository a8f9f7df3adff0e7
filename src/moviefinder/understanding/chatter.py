"""The words of small talk, which say nothing of any film."""

from moviefinder.understanding import phrases
from moviefinder.understanding.clauses import AUXILIARIES, TALK, WH_WORDS, Clause

# Looser than TALK: one of these beside a number may be plot, but a clause of nothing else is not.
CHAT = TALK | WH_WORDS | AUXILIARIES | phrases.THANKS | phrases.FAREWELLS
CHAT |= frozenset(
    """additional advise ages amazing anybody anymore anyone anyway anyways app appreciate around
    ask assistant attempt batch being best better blame bot bothering bugging bunch cant care chance
    change chat clicked coming completely confirmed continue couple crazy day describe describing
    details different doing done driving earlier early effort else elsewhere enough entirely evening
    ever everything fast figured finding finished forever forgot forgotten fresh friend further
    giving glad going gone gonna grateful happy hello help helped helpful helping here hope ideas
    info information instead jumped keep kind know known later least leave left let long love made
    making many meaning million mistake moment more morning most move mystery name new next night
    nuts obliged other others page possibilities problem properly question quick quickly rather read
    reading realised realized remaining remembered rest rock round runners said saved saw search
    searching second send separate should show since solved some something soon sort start stop
    stuff suggest super supposed switch switching talking tell thing things time title titles today
    told tonight tool trailer tried try trying turns type us use useful using wanna watched watching
    welcome while wish wonderful work works worries write years""".split()
)


def is_chatter(clause: Clause) -> bool:
    return all(word in CHAT or (word.isdecimal() and len(word) < 3) for word in clause.words)
