"""Fingerprints of what a file does: its code, all of this library that it imports, and the libraries below."""

import ast
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from mvad_names.files import digest, read_memo, sha256, write_json

PACKAGE = Path(__file__).parent
READS_ASSETS = re.compile(r"PackageLoader|resources\.files|__file__")
LIBRARIES = {
    "av": "av",
    "cv2": "opencv-python-headless",
    "facenet_pytorch": "facenet-pytorch",
    "numpy": "numpy",
    "PIL": "pillow",
    "pysubs2": "pysubs2",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "spacy": "spacy",
    "timm": "timm",
    "tokenizers": "tokenizers",
    "torch": "torch",
    "torchvision": "torchvision",
    "transformers": "transformers",
}
"""Those that decode, parse or compute, by their import names. A new progress bar must not track a film again."""


class Module(NamedTuple):
    code: str
    """A hash that comments, docstrings and layout do not change."""
    imports: list[str]
    reads_assets: bool


def closure(script: Path) -> set[Path]:
    """The library's modules that `script` imports, directly or not."""
    found: set[Path] = set()
    waiting = set(_own_imports(script))
    while waiting:
        found.add(module := waiting.pop())
        waiting |= _own_imports(module) - found
    return found


def fingerprint(script: Path) -> str:
    """Changes when the result of `script` may, and is the same in any folder and with any line ends."""
    paths = closure(script) | {script}
    imported = {name.partition(".")[0] for path in paths for name in _module(path).imports}
    return digest([sorted(map(_content, paths)), {name: _version(name) for name in imported & LIBRARIES.keys()}])


@cache
def _version(library: str) -> str | None:
    """Less the build's label, as in `2.16.0+cpu`: a colleague's other build is no reason to run again."""
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(LIBRARIES[library]).partition("+")[0]
    return None


@cache
def _own_imports(path: Path) -> frozenset[Path]:
    names = (name for name in _module(path).imports if name.startswith(PACKAGE.name))
    return frozenset(path for name in names if (path := PACKAGE.parent / f"{name.replace('.', '/')}.py").is_file())


@cache
def _content(path: Path) -> str:
    """A module that loads templates or other files from its subpackage changes with them."""
    assets = []
    if path.parent.parent == PACKAGE and _module(path).reads_assets:
        assets = [asset for asset in path.parent.rglob("*.*") if asset.suffix not in (".py", ".pyc")]
    return digest([_module(path).code, sorted(sha256(asset) for asset in assets if asset.is_file())])


@cache
def _module(path: Path) -> Module:
    """Kept on disk by the text's hash: every `dvc repro` goes through the library, and parsing it takes a second."""
    text = path.read_text(encoding="utf-8")
    memo = user_cache_path("mvad-names") / "code" / digest([text, sys.version_info[:2], Module._fields])
    if not (known := read_memo(memo)):
        known = _parse(text)._asdict()
        with suppress(OSError):  # a read-only home
            write_json(memo, known)
    return Module(**known)


def _parse(text: str) -> Module:
    tree, imports = ast.parse(text), []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(module=str(package), names=names):
                imports += [package, *(f"{package}.{alias.name}" for alias in names)]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                node.body = [line for line in node.body if not _is_docstring(line)]
    code = ast.unparse(tree)
    return Module(digest(code), imports, bool(READS_ASSETS.search(code)))


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
