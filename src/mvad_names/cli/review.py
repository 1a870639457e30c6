"""`mvad-names review`"""

from contextlib import closing, suppress
lazy import gc
lazy import logging
lazy import socket
lazy import threading
lazy import webbrowser

import click
lazy import uvicorn
lazy from threadpoolctl import threadpool_limits

from mvad_names.errors import UserError
lazy from mvad_names.decisions.log import Log
lazy from mvad_names.project.layout import Project
lazy from mvad_names.review.app import create_app
lazy from mvad_names.review.session import Session

USUAL_PORT = 8765


@click.command()
@click.option("--reviewer", metavar="NAME", help="Your name. Without it, the page asks.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {USUAL_PORT}, or any free one]")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def command(reviewer: str | None, port: int | None, browser: bool) -> None:
    """Check and correct who each face and each SOMEONE is, in the browser."""
    project = Project.find()
    with closing(Session(project, Log(project.review))) as session:
        session.overview()  # missing tables and unreadable decisions are said here, not on a page
        app, listener = create_app(session, reviewer), _listen(port)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        click.echo(f"Review at {address} (Ctrl-C stops it)")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        # A clip that is still playing is cut off at Ctrl-C, which uvicorn would report with a traceback.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
        threadpool_limits(1)  # the matrices are small, and idle threads would spin on the core that the browser needs
        gc.freeze()  # or a sweep over every imported module would now and then double the time of an action
        with suppress(KeyboardInterrupt):
            server.run([listener])
        if (left := session.overview())["pending"] or left["unfinished"]:
            click.echo("\nYour decisions are in data/review. Run `dvc repro` to apply them, and commit that folder.")


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise UserError(f"Port {port} is taken or not allowed. Give another with --port.") from error
        listener = socket.create_server(("127.0.0.1", 0))
    # Connections inherit this. Without it, each answer waits 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
