import hashlib
import socket

import huggingface_hub.constants
import pytest

from mvad_names.errors import UserError
from mvad_names.models.download import Unavailable, download, hub_file

CONTENT = b"weights" + bytes(5000)


def check(path):
    if not path.read_bytes().startswith(b"weights"):
        raise UserError("no weights")


@pytest.fixture
def get(server, tmp_path):
    server.content = CONTENT
    return lambda: download(f"{server.url}/model.pt", tmp_path / "model.pt", check).read_bytes()


def test_a_file_is_fetched_once(server, get):
    assert (get(), get(), server.requests) == (CONTENT, CONTENT, 1)


def test_a_file_put_in_place_by_hand_is_used(server, get, tmp_path):
    (tmp_path / "model.pt").write_bytes(b"weights of my own")
    assert (get(), server.requests) == (b"weights of my own", 0)


def test_a_whole_copy_is_used_without_a_write_to_its_folder(get, tmp_path, monkeypatch):
    (tmp_path / "model.pt").write_bytes(CONTENT)
    monkeypatch.setattr("mvad_names.models.download.FileLock", lambda _: pytest.fail("a lock is a write"))
    assert get() == CONTENT


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"withheld": 100}, "broke off"), ({"status": 404}, "HTTP 404"), ({"content": b"<html>Log in"}, "another file")],
)
def test_a_failed_download_says_what_to_do_and_the_next_one_succeeds(server, get, tmp_path, fault, cause):
    vars(server).update(fault)
    with pytest.raises(Unavailable, match=cause) as caught:
        get()
    assert f"Get it from {server.url}/model.pt and put it at {tmp_path / 'model.pt'}" in str(caught.value)
    assert not (tmp_path / "model.pt").exists()
    vars(server).update(content=CONTENT, status=200, withheld=0)
    assert get() == CONTENT


def test_what_a_killed_download_left_is_not_used(get, tmp_path):
    (tmp_path / "model.pt.partial").write_bytes(CONTENT[:100])
    assert get() == CONTENT
    assert not (tmp_path / "model.pt.partial").exists()


def test_a_copy_that_rots_is_fetched_again_though_it_would_load(get, tmp_path):
    get()
    (tmp_path / "model.pt").write_bytes(CONTENT[:-1] + b"!")
    assert get() == CONTENT


def test_a_good_copy_put_over_a_rotten_one_by_hand_is_used(server, get, tmp_path):
    get()
    (tmp_path / "model.pt").write_bytes(b"rotten")
    server.status = 503
    with pytest.raises(Unavailable, match="is damaged"):
        get()
    (tmp_path / "model.pt").write_bytes(CONTENT)
    assert get() == CONTENT


def test_a_server_that_is_not_there_is_given_up_on(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="does not answer"):
            download(f"http://127.0.0.1:{closed.getsockname()[1]}/model.pt", tmp_path / "model.pt", check)


@pytest.fixture
def hub_blob(tmp_path, monkeypatch):
    """One file in the layout of the Hub's cache."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    folder, commit = tmp_path / "models--lab--net", "c" * 40
    for part in ("blobs", "refs", f"snapshots/{commit}"):
        (folder / part).mkdir(parents=True)
    (folder / "refs" / "main").write_text(commit)
    (blob := folder / "blobs" / hashlib.sha256(CONTENT).hexdigest()).write_bytes(CONTENT)
    (folder / "snapshots" / commit / "model.safetensors").symlink_to(blob)
    return blob


def test_a_cached_hub_file_needs_no_network_and_a_damaged_one_is_fetched_again(hub_blob, monkeypatch):
    calls = []

    def fetch(*_, force_download, **__):
        calls.append(force_download)
        hub_blob.write_bytes(CONTENT)
        return hub_blob

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    assert (hub_file("lab/net", "model.safetensors").read_bytes(), calls) == (CONTENT, [])
    hub_blob.write_bytes(CONTENT[:100])
    assert (hub_file("lab/net", "model.safetensors").read_bytes(), calls) == (CONTENT, [True])


def test_a_hub_file_that_cannot_be_had_gets_one_line(hub_blob, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(Unavailable, match=r"hf download lab/net config\.json"):
        hub_file("lab/net", "config.json")
