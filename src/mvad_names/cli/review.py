"""`mvad-names review`"""

import click

USUAL_PORT = 8765


@click.command()
@click.option("--reviewer", metavar="NAME", help="Your name. Without it, the page asks.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {USUAL_PORT}, or any free one]")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def command(reviewer: str | None, port: int | None, browser: bool) -> None:
    """Check and correct who each face is, in the browser."""
    import gc
    import logging
    import socket
    import threading
    import webbrowser
    from contextlib import closing, suppress

    import uvicorn
    from threadpoolctl import threadpool_limits

    from mvad_names.errors import UserError
    from mvad_names.project.layout import Project
    from mvad_names.review.app import create_app
    from mvad_names.review.session import Session

    project = Project.find()
    with closing(Session(project.data, project.review, project.cache / "review")) as session:
        session.project()  # missing tables and unreadable decisions are said here, not on a page
        app = create_app(session, project.source, reviewer)
        try:
            listener = socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
        except OSError as error:
            if port is not None:
                raise UserError(f"Port {port} is taken or not allowed. Give another with --port.") from error
            listener = socket.create_server(("127.0.0.1", 0))
        # Connections inherit this. Without it, each answer waits 40 ms for the browser to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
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
        if session.project()["pending"]:
            click.echo("\nYour decisions are in data/review. Run `dvc repro` to apply them, and commit that folder.")
