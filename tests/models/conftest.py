import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def server():
    """A file server on loopback. It sends `.content` with `.status`, less the last `.withheld` bytes."""
    state = SimpleNamespace(content=b"", status=200, withheld=0, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(state.content)))
            self.end_headers()
            self.wfile.write(state.content[: len(state.content) - state.withheld])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()


@pytest.fixture(scope="session")
def reference_facenet():
    """facenet-pytorch's own network with a classifier head, at seeded random weights and batch norms."""
    import torch
    from facenet_pytorch import InceptionResnetV1

    torch.manual_seed(0)
    network = InceptionResnetV1(classify=True, num_classes=10).eval().requires_grad_(False)
    network.classify = False
    for name, values in network.state_dict().items():
        if "bn." in name and values.ndim:
            values.uniform_(*((0.5, 1.5) if name.endswith(("weight", "var")) else (-0.02, 0.02)))
        elif name.endswith("conv.weight"):
            values *= 2  # or the input would fade away before the last layer
    return network


@pytest.fixture(scope="session")
def facenet_file(reference_facenet, tmp_path_factory):
    """In torch's old format, as the published files are."""
    import torch

    path = tmp_path_factory.mktemp("weights") / "facenet.pt"
    torch.save(reference_facenet.state_dict(), path, _use_new_zipfile_serialization=False)
    return path
