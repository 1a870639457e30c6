import hashlib
import socket

import pytest

from mvad_names.models.download import Unavailable, download

CONTENT = b"weights" + bytes(5000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def get(server, tmp_path):
    server.content = CONTENT
    return lambda: download(f"{server.url}/model.pt", SHA256, tmp_path / "model.pt").read_bytes()


def test_a_file_is_fetched_once(server, get):
    assert (get(), get(), server.requests) == (CONTENT, CONTENT, 1)


def test_a_file_put_in_place_by_hand_is_used(server, get, tmp_path):
    (tmp_path / "model.pt").write_bytes(b"weights of my own")
    assert (get(), server.requests) == (b"weights of my own", 0)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"withheld": 100}, "Incomplete"), ({"status": 404}, "404"), ({"content": b"<html>Log in"}, "SHA256")],
)
def test_a_failed_download_says_what_to_do_and_the_next_one_succeeds(server, get, tmp_path, fault, cause):
    vars(server).update(fault)
    with pytest.raises(Unavailable, match=cause) as caught:
        get()
    assert f"Get it from {server.url}/model.pt and put it at {tmp_path / 'model.pt'}" in str(caught.value)
    assert not list(tmp_path.iterdir())
    vars(server).update(content=CONTENT, status=200, withheld=0)
    assert get() == CONTENT


def test_a_server_that_is_not_there_is_given_up_on(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="could not be downloaded"):
            download(f"http://127.0.0.1:{closed.getsockname()[1]}/model.pt", SHA256, tmp_path / "model.pt")
