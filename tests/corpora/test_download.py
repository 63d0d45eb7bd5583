import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from corefrl.corpora import download
from corefrl.exceptions import InputError

TEXT = "她来了。\n".encode()


@pytest.fixture
def original(tmp_path, monkeypatch):
    """The one file of a folder mirror, with an empty cache."""
    path = tmp_path / "mirror/owner/name/abc/a/text.txt"
    path.parent.mkdir(parents=True)
    path.write_bytes(TEXT)
    (tmp_path / "name.sha256").write_text(f"{hashlib.sha256(TEXT).hexdigest()}  a/text.txt\n")
    monkeypatch.setattr(download, "DATA", tmp_path)
    monkeypatch.setenv("COREFRL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COREFRL_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return path


@pytest.fixture
def served(original, tmp_path, monkeypatch):
    """The same file, with the mirror given as a URL."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("COREFRL_MIRROR", f"http://127.0.0.1:{server.server_port}/mirror/")
        yield original
        server.shutdown()


@pytest.fixture(params=["original", "served"])
def mirrored(request):
    return request.getfixturevalue(request.param)


def fetch():
    return download.Repository("owner", "name", "abc").fetch("a/text.txt")


def test_a_file_is_fetched_once(mirrored, tmp_path):
    assert fetch().is_relative_to(tmp_path / "home")
    mirrored.unlink()
    assert fetch().read_bytes() == TEXT


def test_a_damaged_copy_is_fetched_again(mirrored):
    fetch().write_bytes(b"damaged")
    assert fetch().read_bytes() == TEXT


def test_a_changed_file_is_refused_and_not_kept(mirrored, tmp_path):
    mirrored.write_bytes(b"changed")
    with pytest.raises(InputError, match=r"text\.txt: .*checksum"):
        fetch()
    assert not any(path.is_file() for path in (tmp_path / "home").rglob("*"))


def test_a_cut_download_is_not_kept_and_the_next_try_works(served, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(3)))
        with pytest.raises(InputError, match="cannot be fetched"):
            fetch()
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert fetch().read_bytes() == TEXT


def test_a_missing_file_names_the_cause_and_the_ways_round(mirrored):
    mirrored.unlink()
    with pytest.raises(InputError, match=r"(No such file|HTTP 404).*COREFRL_MIRROR.*--train.*sample"):
        fetch()


def test_an_unreachable_mirror_names_the_ways_round(original, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("COREFRL_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match=r"ConnectionError.*COREFRL_MIRROR.*--train.*sample"):
            fetch()


def test_without_a_mirror_the_pinned_url_is_asked(original, monkeypatch):
    asked = []

    def pretend(_, url, scratch, __):
        asked.append(url)
        original.replace(scratch)

    monkeypatch.delenv("COREFRL_MIRROR")
    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", pretend)
    fetch()
    assert asked == ["https://raw.githubusercontent.com/owner/name/abc/a/text.txt"]


def test_a_cache_that_cannot_be_written_is_named(original, monkeypatch):
    monkeypatch.setenv("COREFRL_HOME", str(original))
    with pytest.raises(InputError, match="COREFRL_HOME"):
        fetch()
