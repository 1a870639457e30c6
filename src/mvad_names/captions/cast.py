"""Cast lists, and the one way in which a character's name is spelt."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from mvad_names.captions.formats.markup import plain
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile

MAX_CHARACTERS = 20_000
MAX_NAME_LENGTH = 200
SYNONYMS = {
    "character": ["characters", "character name", "role", "part", "name", "names", "full name", "cast"],
    "aliases": ["alias", "aka", "also known as", "nicknames", "nickname", "other names"],
    "pronoun": ["pronouns", "preferred pronouns", "personal pronouns"],
    "gender": ["sex", "m/f", "f/m"],
}
GENDERS = {
    "he": {"he", "him", "his", "m", "male", "man", "boy", "masculine", "masc", "\u2642"},
    "she": {"she", "her", "hers", "f", "w", "female", "woman", "girl", "feminine", "fem", "\u2640"},
}
NEITHER = {"they", "them", "it", "x", "n", "nb", "binary", "nonbinary", "other", "unknown", "none", "na", "any"}
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TITLE_ROW = re.compile(r"^#|^sep=|\b(?:cast|characters|exported)\b", re.IGNORECASE)


class CastEntry(NamedTuple):
    character: str
    alias: str | None
    pronoun: str | None


def character_name(entry: str) -> str:
    """The name less notes such as `(voice)`, in NFC, fit to stand in `SOMEONE<Name>` and never spelt like a label."""
    bare = re.sub(r"[<>\0-\x1f]", " ", _NOTE.sub(" ", plain(entry, "lines"))).replace("\u2019", "'")
    name = " ".join(unicodedata.normalize("NFC", bare).split())
    return name.capitalize() if name in ("unknown", "wrong") else name


def read_cast(path: Path) -> tuple[list[CastEntry], list[str]]:
    """The entries, among them one with no alias for each character, and the faults. Raises `UnusableFile`."""
    sheet = read_sheet(path, ["character"], ["aliases"], SYNONYMS, headed=["pronoun", "gender"])
    if len(sheet) > MAX_CHARACTERS:
        raise UnusableFile(f"{len(sheet)} characters are over the limit of {MAX_CHARACTERS}")
    entries, faults = list[CastEntry](), []
    for line, entry, aliases, *genders in sheet.itertuples():
        others = re.split(r"[;,|/\t\r\n\u2028]", _NOTE.sub(" ", aliases))
        if max(map(len, [entry, *others])) > MAX_NAME_LENGTH:
            raise UnusableFile(f"line {line}: a name is over the limit of {MAX_NAME_LENGTH} characters")
        if re.search(r"\w", character := character_name(entry)) and (entries or not _TITLE_ROW.search(entry)):
            gender = next(filter(None, genders), "")
            words = set(re.findall(r"\w+|[\u2640\u2642]", gender.casefold()))
            pronouns = [pronoun for pronoun, spellings in GENDERS.items() if words & spellings]
            if words and not pronouns and not words & NEITHER:
                faults.append(f"line {line}: `{gender[:60]}` is no pronoun; write he, she or they")
            pronoun = pronouns[0] if len(pronouns) == 1 else None
            entries += [CastEntry(character, character_name(alias) or None, pronoun) for alias in ["", *others]]
    if not entries:
        raise UnusableFile("lists no character")
    return entries, faults
