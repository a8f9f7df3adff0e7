import gzip

import pytest
from loopback import Response, free_port
from tiny_sources import BY_PATH, FILES, write_mirror

from moviefinder.catalog.download import fetch_sources, pinned_files
from moviefinder.errors import InputError, ServiceError

PLOTS = FILES[0]


def ranged(request):
    content = BY_PATH.get(request.path[1:])
    if content is None:
        return Response(status=404)
    start = int(request.headers.get("range", "bytes=0-")[6:-1])
    return Response(content[start:], 206 if start else 200)


def test_every_file_arrives_whole_and_is_not_fetched_twice(serve, tmp_path):
    server = serve(ranged)
    fetch_sources(FILES, server.url, tmp_path, 5)
    fetched = fetch_sources(FILES, server.url, tmp_path, 5)
    assert len(server.requests) == len(FILES)
    assert {p.read_bytes() for paths in fetched.values() for p in paths} == set(BY_PATH.values())


def test_an_interrupted_download_resumes_where_it_stopped(serve, tmp_path):
    def cut_short(request):
        if "range" in request.headers:
            return Response(status=503)
        return Response(iter([BY_PATH[PLOTS.path][:100]]), headers={"Content-Length": PLOTS.bytes})

    server = serve(cut_short)
    with pytest.raises(ServiceError, match="again to resume"):
        fetch_sources([PLOTS], server.url, tmp_path, 5)
    server.handler = ranged
    [path] = fetch_sources([PLOTS], server.url, tmp_path, 5)["plots"]
    assert server.requests[-1].headers["range"] == "bytes=100-"
    assert path.read_bytes() == BY_PATH[PLOTS.path]


def test_a_server_may_hold_gzipped_copies(serve, tmp_path):
    packed = Response(gzip.compress(BY_PATH[PLOTS.path]))
    server = serve(lambda request: packed if request.path.endswith(".gz") else Response(status=404))
    [path] = fetch_sources([PLOTS], server.url, tmp_path, 5)["plots"]
    assert path.read_bytes() == BY_PATH[PLOTS.path]


def test_a_wrong_hash_is_refused_and_not_kept(serve, tmp_path):
    server = serve(lambda request: Response(b"x" * PLOTS.bytes))
    with pytest.raises(ServiceError, match="SHA-256"):
        fetch_sources([PLOTS], server.url, tmp_path, 5)
    assert not list((tmp_path / "plots").iterdir())


def test_a_missing_metadata_source_is_left_out_with_a_warning(tmp_path, caplog):
    mirror = write_mirror(tmp_path / "mirror")
    (tmp_path / "mirror/wikidata/genres.json.gz").unlink()
    fetched = fetch_sources(FILES, mirror, tmp_path / "downloads", 5)
    assert "wikidata" not in fetched
    assert "cmu" in fetched
    assert "without the source 'wikidata'" in caplog.text


def test_an_unreachable_server_and_a_missing_folder_are_named(tmp_path):
    with pytest.raises(ServiceError, match="Cannot download"):
        fetch_sources(FILES, f"http://127.0.0.1:{free_port()}", tmp_path, 1)
    with pytest.raises(InputError, match="neither a folder"):
        fetch_sources(FILES, str(tmp_path / "nowhere"), tmp_path, 1)


def test_the_pinned_hashes_are_those_of_the_public_files(real_data):
    listed = (real_data / "sources.tsv").read_text()
    assert [file.path for file in pinned_files() if file.sha256 not in listed] == []


def test_a_rate_limit_is_waited_out(serve, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr("moviefinder.catalog.download.time.sleep", waits.append)
    limited = Response(status=429, headers={"Retry-After": 7})
    server = serve(lambda request: ranged(request) if waits else limited)
    assert fetch_sources([PLOTS], server.url, tmp_path, 5)["plots"]
    assert waits == [7]
