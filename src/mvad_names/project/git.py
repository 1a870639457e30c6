"""What a project's Git repository holds, and what it must not."""

import subprocess
from pathlib import Path

from mvad_names.errors import UserError


def keep_out_of_git(root: Path, path: Path) -> None:
    """Films and weights inside the project must not be swept up by `git add` or by `dvc exp run`."""
    if path.is_relative_to(root):
        pattern = "".join(f"\\{c}" if c in "*?[\\" else c for c in path.relative_to(root).as_posix())
        ignore(root, [f"/{pattern}{'/' * path.is_dir()}"])


def ignore(root: Path, lines: list[str]) -> None:
    path = root / ".gitignore"
    present = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    if missing := [line for line in lines if line not in present]:
        path.write_text("\n".join([*present, *missing, ""]), encoding="utf-8")


def commit(root: Path, names: list[str], message: str) -> None:
    """Experiments and diffs need a first commit to compare with."""

    def git(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=False)

    git("init")
    git("add", "--force", *names)
    anonymous = ["-c", "user.name=mvad-names", "-c", "user.email="] if git("var", "GIT_AUTHOR_IDENT").returncode else []
    if (done := git(*anonymous, "commit", "-m", message, "--", *names)).returncode:
        raise UserError(f"The project is made, but commit it yourself. Git said: {' '.join(done.stderr.split())}")
