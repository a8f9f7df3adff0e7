"""Read a film's name as people write it: with a year, as a file name, an id or a link."""

import re
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from moviefinder.language.text import printable
from moviefinder.language.title_keys import title_key

MAX_TITLE_CHARS = 500

_YEAR = r"(18[7-9]\d|19\d\d|20\d\d)"
_IMDB = re.compile(r"(?<![a-z0-9])tt(\d{7,9})(?!\d)", re.I)
_TMDB = re.compile(r"(?:themoviedb\.org/movie/|\btmdb(?:id)?[:=\- ](?: |//)?)(\d{1,9})", re.I)
_PAGE = re.compile(r"(?:en\.(?:m\.)?wikipedia\.org/\S*[?&]curid=|\benwiki:)(\d{1,12})", re.I)
_ARTICLE = re.compile(r"wikipedia\.org/(?:wiki/|\S*[?&]title=)([^\s#?]+)", re.I)
_SLUG = re.compile(r"letterboxd\.com/(?:\w+/)?film/([\w-]+)", re.I)
_LINK = re.compile(r"(?:https?://|www\.)\S+|\S+\.(?:org|com)/\S+", re.I)
_VIDEO = re.compile(r"\.(?:mkv|mp4|m4v|avi|mov|wmv|mpe?g|webm|iso|m2ts|flv|divx|srt)$", re.I)
_RELEASE = re.compile(
    r"[\s._(\[-]+(?:\d{3,4}[pi]|[xh]\.?26[45]|xvid|hevc|remux|hdtv|blu-?ray|web-?dl|4k|uhd|dvd"
    r"|(?:bd|br|dvd|hd|web)-?rip)(?![a-z0-9]).*",
    re.I,
)
_EDITION = re.compile(
    r"[\s:,(\[-]+(?:the )?(?:(?:director['\u2019]?s|final|extended|theatrical|special|ultimate"
    r"|unrated|collector['\u2019]?s|limited|(?:\d+th )?anniversary) (?:cut|edition|version)"
    r"|remastered|unrated|extended|steelbook|imax|3-?d|vhs)[)\]]?$",
    re.I,
)
_GROUP = re.compile(r"^\[[^\]]*\][\s._]*(?=\w)")
_TAGS = re.compile(
    r"(?: (?:german|french|truefrench|italian|spanish|russian|hindi|dutch|polish|nordic|ita|eng|ger"
    r"|dl|dual|multi|vostfr|vff|dubbed|subbed|dc|se|proper|repack|rerip|limited|internal|uncut|ws"
    r"|unrated|extended|remastered|criterion|hdr|ac3|dts|(?:cd|disc) ?\d))+$",
    re.I,
)
_NAMELESS = re.compile(
    r"movies?|films?|videos?|main|feature|sample|bdmv|stream|video_ts|(?:cd|dis[ck]|part|pt) ?\d"
    r"|(?:title_?)?t\d+|title\d*|0\d+|vts[_\d]+",
    re.I,
)
_STREETS = {"dr": "Drive", "st": "Street", "blvd": "Boulevard", "rd": "Road", "ave": "Avenue"}
_STREET = re.compile(rf"(?<=\w )({'|'.join(_STREETS)})\.?$", re.I)
_BRACKETED_YEAR = re.compile(rf"[(\[](?:[^()\[\]]*, |tv )?{_YEAR}(?:[ ,/][^()\[\]]*)?[)\]]", re.I)
_LAST_YEAR = re.compile(rf"(.*\S)[\s._,]+(?:- )?{_YEAR}(?: film| movie)?$", re.I)
_FIRST_YEAR = re.compile(rf"{_YEAR}[\s._,-]+(.+)")
_BRACKETS = re.compile(r"\s[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_ALSO_KNOWN = re.compile(r"(?:^|\s)a\.?k\.?a\.?\s", re.I)
_ARTICLE_AFTER = re.compile(
    r"^([^:]+), (the|an?|l[aeo]s?|l'|il|el|der|die|das|une?|una|de[nt]?|het|[ao]s?|i|gli|en|ein)"
    r"(?=$|:| - )",
    re.I,
)
_PART = re.compile(r"(?:part|pt|vol|volume|chapter|episode)\b|[\divx]+$", re.I)


class Reading(NamedTuple):
    """One way to understand a name."""

    titles: tuple[str, ...]
    """The title, then others that were given in brackets."""
    year: int | None

    @property
    def label(self) -> str:
        return f"{self.titles[0]} ({self.year})" if self.year else self.titles[0]


class Query(NamedTuple):
    readings: tuple[Reading, ...]
    """The likeliest first: "Godzilla 2000" is a title, or else "Godzilla" of 2000."""
    imdb_id: str | None = None
    tmdb_id: int | None = None
    page_id: int | None = None
    article: str | None = None


def parse_query(text: str, year: int | None = None) -> Query:
    text = " ".join(printable(text[:MAX_TITLE_CHARS]).split())
    imdb, tmdb, page = (pattern.search(text) for pattern in (_IMDB, _TMDB, _PAGE))
    article = None
    if found := _ARTICLE.search(text):
        text = article = unquote(found[1]).replace("_", " ")
    elif found := _SLUG.search(text):
        text = found[1].replace("-", " ")
    elif imdb or tmdb or page or "/" in text or "www." in text:
        text = re.sub(r"imdb://", "", text)
        for pattern in (_LINK, _IMDB, _TMDB, _PAGE):
            text = pattern.sub(" ", text)
        text = re.sub(r"[{\[(](?:imdb(?:id)?)?[ :=-]*[}\])]", "", text).strip()
        text = re.sub(r"(?:^|(?<=[/\\]))\s*- ", "", text)
    return Query(
        _path_readings(text, year) if _VIDEO.search(text) else _readings(text, year),
        imdb_id=f"tt{imdb[1]}" if imdb else None,
        tmdb_id=int(tmdb[1]) if tmdb else None,
        page_id=int(page[1]) if page else None,
        article=article,
    )


def _path_readings(path: str, year: int | None) -> tuple[Reading, ...]:
    """A film's folder often has the year that its file lacks, or the only title."""
    *folders, name = re.split(r"[/\\]", _VIDEO.sub("", path))
    folder = next((each for each in folders[::-1] if not _NAMELESS.fullmatch(each)), "")
    own, outer = (_readings(each, year, is_file=True) for each in (name, folder))
    if folder and _NAMELESS.fullmatch(name):
        return outer
    dated = tuple(each for each in outer if each.year)
    if any(each.year for each in own) or not own:
        return own + dated
    key = title_key(own[0].titles[0])
    same = tuple(each for each in dated if title_key(each.titles[0]) == key)
    return same or own + dated


def _readings(text: str, year: int | None, is_file: bool = False) -> tuple[Reading, ...]:
    is_file = is_file or text.count(".") + text.count("_") > 1 + 2 * text.count(" ")
    bare = _RELEASE.sub("", text)
    is_file = is_file or bare != text or bool(_GROUP.match(text) and _BRACKETED_YEAR.search(text))
    if is_file:
        bare = _GROUP.sub("", bare)
        bare = re.sub(r"_|\.(?![A-Z]\.)|(?<=\w\w)\.", " ", bare).strip()
    names = [(bare, year)]
    if dated := list(_BRACKETED_YEAR.finditer(bare)):
        start, end = dated[-1].span()
        if rest := bare[:start].strip() or bare[end:].strip():
            names = [(rest, int(dated[-1][1]))]
            if bare[:start].strip() and bare[end:].strip():
                names.insert(0, (f"{rest} {bare[end:].strip()}", names[0][1]))
    else:
        # In a file name, whatever follows the year describes the copy.
        cut = re.match(rf".*\S\s{_YEAR}\b", bare) if is_file else None
        if last := _LAST_YEAR.match(cut[0] if cut else _EDITION.sub("", bare)):
            if _is_release_year(int(last[2]), year):
                names.append((last[1].rstrip(" ,-"), int(last[2])))
        elif (first := _FIRST_YEAR.match(bare)) and _is_release_year(int(first[1]), year):
            names.append((first[2], int(first[1])))
    if is_file:  # Last, since "Johnny English" has no tag.
        names += [(_TAGS.sub("", name), when) for name, when in names]
    if bare != text and " " in text:  # "The 4K Club" only looks like a copy's description.
        names.insert(0, (text, year))
    readings = (Reading(_titles(name), when) for name, when in names if name)
    return tuple(dict.fromkeys(readings))


def _is_release_year(number: int, given: int | None) -> bool:
    return number == given if given else number <= date.today().year + 5


def _titles(name: str) -> tuple[str, ...]:
    titles = [name]
    if name.endswith((")", "]")):
        inner = _BRACKETS.findall(name)
        # "Dune (Part Two)" is not also called "Dune".
        if not any(_PART.match(text) for text in inner):
            others = [text for text in inner if not _is_remark(text)]
            titles = [_BRACKETS.sub("", name), name, *others]
    titles = [part for title in titles for part in _ALSO_KNOWN.split(title)]
    titles += [_ARTICLE_AFTER.sub(r"\2 \1", title) for title in titles if "," in title]
    titles.append(_EDITION.sub("", titles[0]))
    titles.append(_STREET.sub(lambda found: _STREETS[found[1].lower()], titles[0]))
    return tuple(dict.fromkeys(t.strip() for t in titles if t.strip())) or (name,)


def _is_remark(text: str) -> bool:
    kinds = r"(?:\w+ )?(?:film|movie|version)|original|remake|tv|video|short|rewatch|again"
    return bool(re.fullmatch(kinds, text, re.I) or _EDITION.fullmatch(f" {text}"))
