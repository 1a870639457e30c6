"""The Hub's real client, with a user's settings, against a Hub on loopback that has Xet storage."""

import hashlib
import json
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hf_xet
import pytest

CONTENT = random.Random(0).randbytes(5000)  # one chunk of Xet's
CHUNK = (b"\0" + len(CONTENT).to_bytes(3, "little")) * 2 + CONTENT  # version and size; no compression, and size
XORB = "a" * 64
FETCH = """
from mvad_names.errors import one_line_errors
from mvad_names.models.download import hub_file
with one_line_errors():
    print(hub_file("lab/net", "model.safetensors"))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(f"HEAD {self.path}")
        if self.server.missing:
            return self.answer(404, headers={"X-Error-Code": "RepoNotFound"})
        sha256 = hashlib.sha256(CONTENT).hexdigest()
        facts = {"X-Repo-Commit": "c" * 40, "X-Linked-Etag": f'"{sha256}"', "X-Linked-Size": len(CONTENT)}
        xet = {"X-Xet-Hash": self.server.xet_hash, "X-Xet-Refresh-Route": f"{self.server.url}/token"}
        return self.answer(200, headers=facts | xet)

    def do_GET(self):
        self.server.asked.append(f"GET {self.path}")
        if self.path == "/token":
            access = {"X-Xet-Cas-Url": self.server.url, "X-Xet-Access-Token": "t", "X-Xet-Token-Expiration": 2**32}
            self.answer(200, headers=access)
        elif self.path.startswith("/v1/reconstructions/"):
            chunks, span = {"start": 0, "end": 1}, {"start": 0, "end": len(CHUNK) - 1}
            parts = {
                "offset_into_first_range": 0,
                "terms": [{"hash": XORB, "unpacked_length": len(CONTENT), "range": chunks}],
                "fetch_info": {XORB: [{"range": chunks, "url": f"{self.server.url}/xorb", "url_range": span}]},
            }
            self.answer(200, json.dumps(parts).encode())
        elif self.path == "/xorb":
            self.answer(206, CHUNK)
        elif "/resolve/" in self.path and (rest := self.headers.get("Range")):
            start = int(rest.removeprefix("bytes=").removesuffix("-"))
            self.answer(206, CONTENT[start:], {"Content-Range": f"bytes {start}-{len(CONTENT) - 1}/{len(CONTENT)}"})
        elif "/resolve/" in self.path:
            self.answer(200, CONTENT, withheld=self.server.withheld.pop() if self.server.withheld else 0)
        else:
            self.answer(404)

    def do_POST(self):
        self.server.asked.append(f"POST {self.path}")
        self.answer(404)

    def answer(self, status, body=b"", headers=None, withheld=0):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) - withheld])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    (upload := tmp_path / "upload").write_bytes(CONTENT)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url, server.xet_hash = f"http://127.0.0.1:{server.server_port}", hf_xet.hash_files([str(upload)])[0].hash
        server.asked, server.missing, server.withheld = [], False, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, tmp_path):
    def run(**settings):
        env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        env |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home"), **settings}
        done = subprocess.run([sys.executable, "-c", FETCH], env=env, capture_output=True, text=True, timeout=120)
        return done.stderr.splitlines()[-1] if done.returncode else Path(done.stdout.strip()).read_bytes()

    return run


def test_a_file_in_xet_storage_is_fetched_once_and_then_needs_no_hub(hub, fetch):
    assert fetch() == CONTENT
    assert "GET /xorb" in hub.asked
    assert not [request for request in hub.asked if request.startswith("POST")], "telemetry"
    hub.asked.clear()
    assert (fetch(), hub.asked) == (CONTENT, [])


def test_a_timeout_that_means_forever_does_no_harm(hub, fetch):
    assert fetch(HF_HUB_ETAG_TIMEOUT="2000000000") == CONTENT


def test_a_plain_download_that_breaks_off_is_taken_up_again(hub, fetch):
    hub.withheld = [1000]
    assert fetch(HF_HUB_DISABLE_XET="1") == CONTENT
    assert not hub.withheld


@pytest.mark.parametrize("settings", [{}, {"HF_HUB_OFFLINE": "1"}])
def test_a_file_that_cannot_be_had_gets_one_line(hub, fetch, settings):
    hub.missing = True
    said = fetch(**settings)
    assert said.startswith("error: model.safetensors of lab/net could not be downloaded")
    assert "hf download lab/net model.safetensors" in said
