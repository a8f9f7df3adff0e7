"""The lead, the plot and the infobox of an article, as plain text."""

import re
from dataclasses import dataclass

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from moviefinder.language.text import printable

# In order of preference.
_PLOT_HEADINGS = (
    r"(?:the |film )?plots?(?: summary| synopsis| outline| overview| and \w+)?",
    r"(?:film )?synops[ie]s|(?:the )?story(?: ?line)?|summary|stories|segments|episodes",
    r"premise|contents?|overview|description|narrative",
)
_HEADING = re.compile(r"^(={2,6})(.+?)\1[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_PROSE_LINK = re.compile(r"\s*(?:file|image|category):", re.IGNORECASE)
_NOT_PROSE_TAGS = frozenset("ref references table gallery math score timeline imagemap".split())
_LIST_TAGS = frozenset("br li dt dd".split())
_LISTS = frozenset(
    "plainlist|plain list|flatlist|flat list|ubl|ubil|unbulleted list|hlist".split("|")
)
# What a template leaves in the text; {0} is its first argument. Any other leaves nothing.
_INLINE = {
    **dict.fromkeys("nowrap nobr small abbr ill nihongo sic em proper linktext".split(), "{0}"),
    **dict.fromkeys(("interlanguage link", "quote", "blockquote"), "{0}"),
    **dict.fromkeys(("lang", "transl", "transliteration"), "{last}"),
    **dict.fromkeys(("convert", "cvt"), "{0} {1}"),
    **dict.fromkeys(("us$", "usd"), "${0}"),
    **dict.fromkeys(("mdash", "em dash", "snd", "spnd", "spaced ndash"), " - "),
    **dict.fromkeys(("nbsp", "spaces"), " "),
    **{name: f"{name.upper()} {{0}}" for name in ("uss", "hms", "ss", "rms")},
    "inr": "₹{0}",
    "inrconvert": "₹{0}",
    "ndash": "-",
    "'": "'",
    "'s": "'s",
}


@dataclass(frozen=True, slots=True)
class Article:
    lead: str
    """The opening paragraph."""
    plot: str
    directors: tuple[str, ...]
    cast: tuple[str, ...]
    """The infobox's stars, in billing order."""
    has_film_infobox: bool


def read_article(wikitext: str) -> Article:
    # Parsing is slow and most of an article is not wanted, so it is cut into sections first.
    text = _COMMENT.sub("", wikitext)
    headings = list(_HEADING.finditer(text))
    top = _parse(text[: headings[0].start()] if headings else text)
    infobox = next((t for t in top.filter_templates() if _name(t) == "infobox film"), None)
    paragraphs = (" ".join(_lines(part)) for part in _plain(top).split("\n\n"))
    return Article(
        lead=next((paragraph for paragraph in paragraphs if paragraph), ""),
        plot=_plot(text, headings),
        directors=_people(infobox, "director"),
        cast=_people(infobox, "starring"),
        has_film_infobox=infobox is not None,
    )


def _plot(text: str, headings: list[re.Match[str]]) -> str:
    names = [" ".join(_lines(_plain(_parse(heading[2])))).lower() for heading in headings]
    top_level = min((len(heading[1]) for heading in headings), default=0)
    for rank, pattern in enumerate(_PLOT_HEADINGS):
        for number, heading in enumerate(headings):
            level = len(heading[1])
            # An "Overview" under "Reception" is no plot.
            if re.fullmatch(pattern, names[number]) and (level == top_level or rank == 0):
                ends = (later.start() for later in headings[number + 1 :] if len(later[1]) <= level)
                section = _parse(text[heading.end() : next(ends, None)])
                if plot := "\n".join(_lines(_plain(section))):
                    return plot
    return ""


def _people(infobox: nodes.Template | None, field: str) -> tuple[str, ...]:
    if infobox is None or not infobox.has(field):
        return ()
    text = re.sub(r"\([^()]*\)", "", _plain(infobox.get(field).value))
    names = (name for line in _lines(text) for name in re.split(r", (?![JS]r\b)| and | & ", line))
    return tuple(
        name for name in names if not re.search(r":$|^(?:see|various)\b", name, re.IGNORECASE)
    )


def _parse(text: str) -> Wikicode:
    # One unbalanced '' would otherwise turn the markup around it into text.
    return mwparserfromhell.parse(text, skip_style_tags=True)


def _plain(code: Wikicode | None) -> str:
    return "".join(map(_plain_node, code.nodes)) if code else ""


def _plain_node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            # Of four quotes, the first is an apostrophe; of three, none is.
            return re.sub(r"'{2,}", lambda run: "'" * (len(run[0]) == 4), node.value)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Wikilink() if not _NOT_PROSE_LINK.match(str(node.title)):
            return _plain(node.text or node.title)
        case nodes.ExternalLink():
            return _plain(node.title)
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _NOT_PROSE_TAGS:
            return "\n" * (tag in _LIST_TAGS) + _plain(node.contents)
        case nodes.Template():
            return _plain_template(node)
    return ""


def _plain_template(template: nodes.Template) -> str:
    name = _name(template)
    if name not in _LISTS and name not in _INLINE:
        return ""
    values = [_plain(p.value).strip() for p in template.params if str(p.name).strip().isdecimal()]
    if name in _LISTS:
        return "\n".join(values)
    return _INLINE[name].format(*values, "", "", last=values[-1] if values else "")


def _name(template: nodes.Template) -> str:
    return " ".join(str(template.name).replace("_", " ").lower().split())


def _lines(text: str) -> list[str]:
    """The lines that hold text, without the gaps and brackets that dropped templates leave."""
    text = re.sub(r"__[A-Z]+__", "", printable(text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    tidy = (re.sub(r" ?\(\)| (?=[,.;](?: |$))", "", _open_bracket(line)) for line in lines)
    return [line.strip() for line in tidy if re.search(r"\w", line)]


def _open_bracket(line: str) -> str:
    return re.sub(r"\([ ,;]+", "(", line)
