"""Cast lists, and the one way in which a character's name is spelt."""

import re
import unicodedata
from pathlib import Path

from mvad_names.captions.formats.markup import plain
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile

MAX_CHARACTERS = 20_000
MAX_NAME_LENGTH = 200
SYNONYMS = {
    "character": ["characters", "character name", "role", "part", "name", "names", "full name", "cast"],
    "aliases": ["alias", "aka", "also known as", "nicknames", "nickname", "other names"],
}
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TITLE_ROW = re.compile(r"^#|^sep=|\b(?:cast|characters|exported)\b", re.IGNORECASE)


def character_name(entry: str) -> str:
    """The name less notes such as `(voice)`, in NFC, fit to stand in `SOMEONE<Name>` and never spelt like a label."""
    bare = re.sub("[<>]", " ", _NOTE.sub(" ", plain(entry, "lines"))).replace("\u2019", "'")
    name = " ".join(unicodedata.normalize("NFC", bare).split())
    return name.capitalize() if name in ("unknown", "wrong") else name


def read_cast(path: Path) -> list[tuple[str, str | None]]:
    """(character, alias) pairs, among them (character, None) for each character. Raises `UnusableFile`."""
    sheet = read_sheet(path, ["character"], ["aliases"], SYNONYMS)
    if len(sheet) > MAX_CHARACTERS:
        raise UnusableFile(f"{len(sheet)} characters are over the limit of {MAX_CHARACTERS}")
    pairs: dict[tuple[str, str | None], None] = {}
    for line, entry, aliases in sheet.itertuples():
        others = re.split(r"[;,|/\t\r\n]", _NOTE.sub(" ", aliases))
        if max(map(len, [entry, *others])) > MAX_NAME_LENGTH:
            raise UnusableFile(f"line {line}: a name is over the limit of {MAX_NAME_LENGTH} characters")
        if re.search(r"\w", character := character_name(entry)) and (pairs or not _TITLE_ROW.search(entry)):
            pairs |= dict.fromkeys((character, character_name(alias) or None) for alias in ["", *others])
    if not pairs:
        raise UnusableFile("lists no character")
    return list(pairs)
