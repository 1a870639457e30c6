"""The demo that a project runs on until it is given a source."""

import shutil
import sys

lazy from filelock import FileLock

from mvad_names.project.layout import Project
lazy from mvad_names.demo.draw import draw_demo


def ensure_demo(project: Project) -> None:
    """Draw the demo unless it is there. It appears whole or not at all, and one run draws it at a time."""
    if project.demo.exists():
        return
    project.cache.mkdir(exist_ok=True)
    with FileLock(project.cache / "demo.lock"):
        if project.demo.exists():
            return
        print("Drawing the demo.", file=sys.stderr)
        scratch = project.demo.with_name(".partial-demo")
        shutil.rmtree(scratch, ignore_errors=True)
        draw_demo(scratch)
        scratch.rename(project.demo)
