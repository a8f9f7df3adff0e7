"""A mirror of the sources in their real formats, with invented films."""

import gzip
import hashlib
import io
import json
import zipfile

from moviefinder.catalog.download import SourceFile

LIGHTHOUSE = (
    "A lighthouse keeper befriends a talking walrus on a frozen island. Smugglers steal the lamp. "
    "The walrus tows him across the ice. In the end they open a bakery together."
)


def _json(value):
    return json.dumps(value).encode()


def _gzip(*lines):
    return gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0)


def _zip(name, value):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), json.dumps(value))
    return packed.getvalue()


def _cmu(page_id, title, year, genre):
    maps = ({"/m/1": "English Language"}, {"/m/2": "Canada"}, {"/m/3": genre})
    return "\t".join([str(page_id), "/m/0", title, str(year), "", "88.0", *map(json.dumps, maps)])


def _us_film(title, year, extract):
    href = title.replace(" ", "_")
    return {"title": title, "year": year, "href": href, "extract": extract, "cast": []}


_KEEPER = {"title": "The Walrus Keeper (1984 film)", "plot": LIGHTHOUSE, "imdb_id": "tt9000001"}
CONTENTS = {
    ("plots", "1984.json"): _json(
        {
            "9000001": _KEEPER,
            "9000002": {
                "title": "Velvet Plumbers",
                "plot": "Two plumbers seduce a walrus trainer.",
            },
            "142327": {"title": "Groundhog Day (film)", "plot": "It is cut short."},
        }
    ),
    ("plots", "1985.json"): _json({"9000001": _KEEPER}),
    ("cmu", "movie.metadata.tsv.gz"): _gzip(
        _cmu(9000001, "The Walrus Keeper", 1984, "Family Film"),
        _cmu(9000002, "Velvet Plumbers", 1984, "Pornographic movie"),
        _cmu(9000003, "Tin Orchard", 1951, "Western"),
    ),
    ("us-films", "movies.json"): _json(
        [
            _us_film(
                "Tin Orchard",
                1951,
                "Tin Orchard is a 1951 American western film written and directed by Ada Quill "
                "and starring Bo Larch and Cy Fenn.",
            ),
            _us_film("Barbie", 2023, "Barbie is a 2023 American fantasy comedy film."),
            _us_film(
                "Velvet Plumbers",
                1985,
                "Velvet Plumbers is a 1982 American legal drama film directed by Ed Gale.",
            )
            | {"href": "Velvet_Plumbers_(1982_film)"},
            {"title": "Junk", "year": 1951, "href": None},
        ]
    ),
    ("wikidata", "genres.json.gz"): _gzip('{"wikidata_id": "Q1", "genre_label": "fantasy film"}'),
    ("wikidata", "wikidata_people_country.csv.gz"): _gzip("wikidataID,nameSurname", "x/Q2,Di Moss"),
    ("wikidata", "wikidata-movies.json.gz"): _gzip(
        json.dumps({"label": "Keeper", "imdb_id": "tt9000001", "director": ["Q2"], "genre": ["Q1"]})
    ),
    ("imdb-ids", "ids.json.zip"): _zip("ids.json", {"9000004": ["tt9000004"]}),
    ("movielens", "links.csv"): b"movieId,imdbId,tmdbId\n1,9000001,71\n2,9000004,72\n",
    ("movielens", "movies.csv"): (
        b'movieId,title,genres\n1,"Walrus Keeper, The (1984)",Comedy\n2,Barbie (2023),Comedy\n'
    ),
    ("movielens", "average_ratings.csv"): b"movieId,avg_rating,count\n1,3.5,40\n2,4.0,90\n",
    ("credits", "movie_directors.csv"): b"movieId,director\n1,Di Moss\n",
    ("credits", "movie_runtimes.csv"): b"movieId,runtimeMinutes\n1,91\n",
}
FILES = [
    SourceFile(source, f"{source}/{name}", len(content), hashlib.sha256(content).hexdigest())
    for (source, name), content in CONTENTS.items()
]
BY_PATH = {f"{source}/{name}": content for (source, name), content in CONTENTS.items()}


def write_mirror(folder):
    for path, content in BY_PATH.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if path.endswith((".gz", ".zip")):
            (folder / path).write_bytes(content)
        else:
            (folder / f"{path}.gz").write_bytes(gzip.compress(content))
    return str(folder)
