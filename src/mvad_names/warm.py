"""`python -m mvad_names.warm SCRIPT` runs a stage's script without paying again for the libraries' imports.

They take longer than most stages do. So the first stage of a `dvc repro` leaves a server behind, which imports them
once, forks for each stage, and ends with DVC. It holds no module of ours, so each stage runs the code as it then is.
Only Linux can safely fork with these libraries loaded. Elsewhere, and outside DVC, this is `python SCRIPT`.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import NoReturn
lazy import multiprocessing

import psutil

LIBRARIES = (
    ("pandas", "pyarrow.parquet", "pydantic", "ruamel.yaml", "pebble", "joblib", "av", "cv2"),
    ("torch", "safetensors.torch", "PIL.Image", "pyarrow.dataset", "huggingface_hub.file_download", "tqdm"),
    ("scipy.optimize", "scipy.sparse.csgraph", "scipy.cluster.hierarchy"),
    ("scipy.stats", "spacy", "sklearn.neighbors"),
)
"""Each row is imported before one more stage starts, while the last one runs. A run with nothing to do needs one."""
STREAMS = 0, 1, 2
SHELLS = "sh", "bash", "dash", "zsh", "fish", "ksh", "csh", "tcsh"
MESSAGE_BYTES = 2**22  # more than Linux allows an environment


def main() -> None:
    del sys.argv[0]
    if sys.platform == "linux" and "DVC_STAGE" in os.environ:
        with _connect() as server:
            if _is_own(server):
                _hand_over(server)
    runpy.run_path(sys.argv[0], run_name="__main__")


def _connect() -> socket.socket:
    """To the server of this `dvc repro`, which is started if need be."""
    dvc = next(parent for parent in psutil.Process().parents() if parent.name() not in SHELLS)
    address = f"\0mvad-names-{dvc.pid}-{os.stat('/proc/self/ns/pid').st_ino}"  # containers may share addresses
    if (server := socket.socket(socket.AF_UNIX)).connect_ex(address):
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address)
            listener.listen()
            if not os.fork():
                server.close()
                _serve(listener, dvc)
        server.connect(address)
    return server


def _is_own(peer: socket.socket) -> bool:
    """Any user of the machine can reach the address, or take it."""
    _, user, _ = struct.unpack("iII", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII")))
    return bool(user == os.geteuid())


def _hand_over(server: socket.socket) -> NoReturn:
    socket.send_fds(server, [b"!"], STREAMS)
    server.sendall(json.dumps([sys.argv, os.getcwd(), dict(os.environ)]).encode() + b"\n")
    try:
        server.recv(1)
    except KeyboardInterrupt:
        sys.exit("Interrupted. Finished work is kept.")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the stage has started, and answers Ctrl-C itself
    status = server.recv(1)
    sys.exit(status[0] if status else "error: The stage was killed, perhaps for lack of memory. Finished work is kept.")


def _serve(listener: socket.socket, dvc: psutil.Process) -> NoReturn:
    try:
        for stream in STREAMS:  # whoever reads DVC's output waits until all have let go of it
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        threading.Thread(target=lambda: (dvc.wait(), os._exit(0)), daemon=True).start()
        os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # its pool of threads does not survive a fork
        gc.disable()
        rows = iter(LIBRARIES)
        while True:
            for library in next(rows, ()):
                with suppress(Exception):  # the stage that needs it will meet the error, and show it
                    import_module(library)
            gc.freeze()
            with listener.accept()[0] as client:
                if _is_own(client) and not os.fork():
                    listener.close()
                    signal.signal(signal.SIGINT, on_interrupt)
                    _run(client)
                    break
    finally:
        os._exit(1)


def _run(client: socket.socket) -> None:
    """Become the stage: take the client's streams, folder and environment, and end when it does."""
    for stream, given in zip(STREAMS, socket.recv_fds(client, 1, len(STREAMS))[1], strict=True):
        os.dup2(given, stream)
        os.close(given)
    with client.makefile("rb") as messages:
        sys.argv, folder, environment = json.loads(messages.readline(MESSAGE_BYTES))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.enable()
    multiprocessing.set_start_method("fork")  # so the workers start warm too
    os.register_at_fork(after_in_child=client.close)
    threading.Thread(target=lambda: (client.recv(1), os._exit(1)), daemon=True).start()
    client.sendall(b"!")
    client.sendall(bytes([_status_of_script()]))


def _status_of_script() -> int:
    """End it as the interpreter would, but without taking the libraries apart, which is slow too."""
    status = 0
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status % 256


if __name__ == "__main__":
    main()
