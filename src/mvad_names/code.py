"""Fingerprints of code: a file, and all of this library that it imports."""

import re
from functools import cache
from pathlib import Path

from mvad_names.files import digest, sha256

PACKAGE = Path(__file__).parent
# A pattern, not a parse: every `dvc repro` reads the whole library, and parsing it would double the scan's time.
IMPORT = re.compile(
    r"^\s*(?:lazy )?(?:from (mvad_names[\w.]*) import (\([^)]*\)|.*)|import (mvad_names[\w.]*))", re.MULTILINE
)
READS_ASSETS = re.compile(r"PackageLoader|resources\.files|__file__")


def closure(script: Path) -> set[Path]:
    """The library's modules that `script` imports, directly or not, in functions too."""
    found: set[Path] = set()
    waiting = set(_imports(script))
    while waiting:
        found.add(module := waiting.pop())
        waiting |= _imports(module) - found
    return found


def fingerprint(script: Path) -> str:
    """Changes when `script` or a module in its closure does, and is the same in any folder and with any line ends."""
    return digest(sorted(_content(module) for module in closure(script) | {script}))


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _imports(path: Path) -> frozenset[Path]:
    modules = []
    for package, names, plain in IMPORT.findall(_text(path)):
        modules += [plain] if plain else [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    paths = (PACKAGE.parent / f"{module.replace('.', '/')}.py" for module in modules)
    return frozenset(path for path in paths if path.is_file())


@cache
def _content(module: Path) -> str:
    """A module that loads templates or other files from its subpackage changes with them."""
    assets = []
    if module.parent.parent == PACKAGE and READS_ASSETS.search(_text(module)):
        assets = [path for path in module.parent.rglob("*.*") if path.suffix not in (".py", ".pyc", ".nbi", ".nbc")]
    return digest([_text(module), sorted(sha256(path) for path in assets if path.is_file())])
