"""A handler for `Loopback` that answers in TMDB's shapes, with invented values.

tmdb = FakeTmdb([movie(7, "Some Film", 1999, imdb_id="tt0000007")])
settings = Settings(tmdb=tmdb.settings(serve(tmdb)))
"""

from loopback import Response

KEY = "0123456789abcdef0123456789abcdef"
TOKEN = "eyJhbGciOiJIUzI1NiJ9.invented-read-access-token.c2lnbmF0dXJl"

_APPENDS = ("credits", "videos", "release_dates", "watch/providers")
_ROW = (
    "id title original_title original_language overview release_date poster_path backdrop_path "
    "popularity vote_average vote_count adult video softcore"
).split()


def movie(tmdb_id, title, year, *, certification="PG-13", stream=("Streamly",), **details):
    """A film's details with every append. Further arguments replace TMDB's own fields."""
    offers = {"link": f"https://www.themoviedb.org/movie/{tmdb_id}/watch?locale=US"}
    offers |= {"flatrate": _providers(stream)} if stream else {}
    offers |= {"rent": _providers(["Rentbox"]), "buy": _providers(["Rentbox", "Discshop"])}
    releases = [_release("", 1, year), _release(certification, 3, year)]
    return {
        "id": tmdb_id,
        "imdb_id": None,
        "title": title,
        "original_title": title,
        "original_language": "en",
        "overview": f"An invented overview of {title}.",
        "tagline": "An invented tagline.",
        "release_date": f"{year}-06-15" if year else "",
        "status": "Released",
        "runtime": 101,
        "budget": 5_000_000,
        "revenue": 0,
        "popularity": 4.2,
        "vote_average": 7.26,
        "vote_count": 900,
        "adult": False,
        "softcore": False,
        "video": False,
        "poster_path": f"/poster{tmdb_id}.jpg",
        "backdrop_path": None,
        "belongs_to_collection": None,
        "genres": [{"id": 878, "name": "Science Fiction"}, {"id": 10770, "name": "TV Movie"}],
        "production_countries": [{"iso_3166_1": "US", "name": "United States of America"}],
        "spoken_languages": [
            {"iso_639_1": "fr", "name": "Français", "english_name": "French"},
            {"iso_639_1": "en", "name": "English", "english_name": "English"},
        ],
        "credits": {
            "cast": [
                {"id": 2, "name": "Second Actor", "character": "", "order": 1},
                {"id": 1, "name": "First Actor", "character": "Hero", "order": 0},
            ],
            "crew": [
                {"id": 3, "name": "Some Editor", "job": "Editor", "department": "Editing"},
                {"id": 4, "name": "Some Director", "job": "Director", "department": "Directing"},
            ],
        },
        "videos": {
            "results": [
                {"key": "clip", "site": "YouTube", "type": "Featurette", "official": True},
                {"key": "fanmade", "site": "YouTube", "type": "Trailer", "official": False},
                {
                    "key": f"trailer{tmdb_id}",
                    "site": "YouTube",
                    "type": "Trailer",
                    "official": True,
                },
            ]
        },
        "release_dates": {
            "results": [
                {"iso_3166_1": "GB", "release_dates": [_release("12A", 3, year)]},
                {"iso_3166_1": "US", "release_dates": releases},
            ]
        },
        "watch/providers": {"results": {"US": offers}},
    } | details


def error(status, code=11, **headers):
    body = {"success": False, "status_code": code, "status_message": "An invented message."}
    return Response(body, status, {name.replace("_", "-"): v for name, v in headers.items()})


class FakeTmdb:
    """`trending` is a list of ids. `fault(request)` may return a reply to send instead."""

    def __init__(self, movies=(), trending=()):
        self.movies = {details["id"]: details for details in movies}
        self.trending = list(trending)
        self.fault = lambda request: None

    @staticmethod
    def settings(server, **more):
        """The `tmdb` section that points at the server."""
        urls = {"base_url": f"{server.url}/3", "image_url": f"{server.url}/images"}
        return {"api_key": KEY, **urls, **more}

    def __call__(self, request):
        if (reply := self.fault(request)) is not None:
            return reply
        query, bearer = request.query, request.headers.get("authorization")
        if query.get("api_key") != KEY and bearer != f"Bearer {TOKEN}":
            return error(401, 7)
        match request.path.split("/")[1:]:
            case ["3", "authentication"]:
                return {"success": True, "status_code": 1, "status_message": "Success."}
            case ["3", "movie", number] if number.isdecimal() and int(number) in self.movies:
                left_out = set(_APPENDS) - set(query.get("append_to_response", "").split(","))
                return {k: v for k, v in self.movies[int(number)].items() if k not in left_out}
            case ["3", "find", imdb_id] if query.get("external_source") == "imdb_id":
                rows = [_row(m) for m in self.movies.values() if m["imdb_id"] == imdb_id]
                others = ("person", "tv", "tv_episode", "tv_season")
                return {"movie_results": rows} | {f"{kind}_results": [] for kind in others}
            case ["3", "search", "movie"]:
                return _page([m for m in self.movies.values() if _is_hit(m, query)], query)
            case ["3", "trending", "movie", "day" | "week"]:
                films = [self.movies.get(n) or movie(n, f"Film {n}", 2025) for n in self.trending]
                return _page(films, query)
        return error(404, 34)


def _is_hit(details, query):
    """As loose as the real search: any title that holds the words."""
    titles = f"{details['title']} {details['original_title']}".lower()
    return (
        all(word in titles for word in query["query"].lower().split())
        and details["release_date"].startswith(query.get("primary_release_year", ""))
        and (query.get("include_adult") == "true" or not details["adult"])
    )


def _page(movies, query):
    page = int(query.get("page", 1))
    return {
        "page": page,
        "results": [_row(details) for details in movies[20 * (page - 1) : 20 * page]],
        "total_pages": max(1, -(-len(movies) // 20)),
        "total_results": len(movies),
    }


def _row(details):
    genre_ids = [genre["id"] for genre in details["genres"] or ()]
    return {name: details[name] for name in _ROW} | {"genre_ids": genre_ids}


def _providers(names):
    return [
        {"provider_id": n, "provider_name": name, "logo_path": "/logo.jpg", "display_priority": n}
        for n, name in enumerate(names, 1)
    ]


def _release(certification, kind, year):
    date = f"{year}-06-15T00:00:00.000Z"
    return {"certification": certification, "type": kind, "release_date": date, "note": ""}
