"""Which character each mention in a movie's captions means."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mvad_names.captions.cast import character_name
from mvad_names.captions.people import english
from mvad_names.captions.people.judge import is_person
from mvad_names.captions.people.lexicon import Lexicon
from mvad_names.captions.people.phrases import Phrases
from mvad_names.captions.people.roster import Key, Roster, sex_of, untitled
from mvad_names.captions.people.usage import Use
from mvad_names.captions.people.words import Word, split_words

HABIT = 3  # uses from which a name is taken to be the describer's usual one for somebody


class Mention(NamedTuple):
    caption: int  # its index among the movie's captions
    start: int
    end: int
    character: str | None


class Identified(NamedTuple):
    mentions: list[Mention]
    characters: list[str]
    portraits: dict[str, str]  # a portrait folder's character
    ambiguous: dict[str, list[str]]  # a name, and the characters that it would fit


def identify(
    texts: Sequence[str],
    cast: Iterable[tuple[str, str | None]],
    portraits: Iterable[str],
    lexicon: Lexicon,
    discover: bool = True,
) -> Identified:
    """Find the mentions in one movie's captions. Unless `discover`, only the cast, portraits and tags name people."""
    captions = [split_words(text) for text in texts]
    roster = Roster(cast)
    markers = [(number, word) for number, words in enumerate(captions) for word in words if word.tag is not None]
    tags = {word.tag: character_name(word.tag) for _, word in markers if word.tag}
    folders = {folder: character_name(folder) or folder for folder in portraits}
    listed = roster.adopt(name for name in [*folders.values(), *tags.values()] if name)
    mentions = [Mention(number, w.start, w.end, listed.get(tags.get(w.tag or "", ""))) for number, w in markers]

    phrases = Phrases(captions, roster, lexicon)
    names = _Names(roster, phrases, lexicon, discover)
    for key, character in names.meaning.items():
        for use in phrases.uses[key]:
            words = captions[use.caption]
            by_alias = key in roster.in_lower_case and use.determiner == "the"
            if by_alias or not _is_plain_word(key, use, words, lexicon):
                meant = roster.spelt(use.text) if len(roster.exactly(key)) > 1 else None  # Zoe, or Zoë
                mentions.append(
                    Mention(use.caption, words[use.first].start, words[use.stop - 1].end, meant or character)
                )
    usual = names.usual_names()
    return Identified(
        sorted(
            mention._replace(character=usual.get(mention.character or "", mention.character)) for mention in mentions
        ),
        [usual.get(character, character) for character in roster.forms],
        {folder: listed[name] for folder, name in folders.items()},
        {name: [usual.get(one, one) for one in fitting] for name, fitting in names.ambiguous.items()},
    )


class _Names:
    """The character that each phrase means. Long names go first, so that short ones find them in the roster."""

    def __init__(self, roster: Roster, phrases: Phrases, lexicon: Lexicon, discover: bool) -> None:
        self._roster, self._uses, self._lexicon, self._discover = roster, phrases.uses, lexicon, discover
        self._listed = set(roster.forms)
        self.meaning: dict[Key, str] = {}
        self.ambiguous: dict[str, list[str]] = {}
        kinds = {key[-1] for key, uses in self._uses.items() if any(u.determiner in english.INDEFINITE for u in uses)}
        kinds |= {key[-1][:-1] for key in self._uses if key[-1].endswith("s") and lexicon.is_inflected(key[-1])}
        self._people = {k for k, uses in self._uses.items() if is_person(k, uses, kinds, phrases.lower_case, lexicon)}
        self._full_names = Counter(word for name in set(map(untitled, self._people)) if name[1:] for word in name)
        self._respelt = {_sound(word): word for word in roster.words}
        self._respelt |= {_sound(key[0]): key[0] for key in sorted(self._people) if len(self._uses[key]) >= HABIT}
        order = sorted(self._uses, key=lambda key: (-len(untitled(key)), -len(key), -len(self._uses[key]), key))
        for key in order:
            if character := self._resolve(key):
                self.meaning[key] = character

    def usual_names(self) -> dict[str, str]:
        """A character that no list has goes by the name that the captions use most."""
        by_use = sorted(self.meaning, key=lambda key: (len(self._uses[key]), len(key)))
        return {self.meaning[key]: self._spelling(key) for key in by_use if self.meaning[key] not in self._listed}

    def _resolve(self, key: Key) -> str | None:
        if exact := self._roster.exactly(key):
            fitting = exact
        elif key in self._people:
            fitting = self._fitting(key) or self._fitting(self._respell(key)) or self._shorter(key)
        else:
            fitting = [character for character in self._fitting(key) if self._vouches(character, key)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting and (spelt := self._roster.spelt(self._spelling(key))):
            return spelt
        if fitting:
            self.ambiguous[self._spelling(key)] = fitting
        if self._discover and key in self._people and (not fitting or len(self._uses[key]) >= HABIT):
            return self._roster.add(self._spelling(key))
        return None

    def _fitting(self, key: Key) -> list[str]:
        """The characters of whose names the phrase is a part, narrowed by titles and by the describer's habits."""
        name = untitled(key)
        fitting = [character for character in self._roster.holding(name) if self._agree(key, character)]
        if len(fitting) > 1 and name != key:
            fitting = self._roster.holding(key) or fitting
        if len(fitting) > 1 and sex_of(key):
            fitting = [character for character in fitting if self._sex(character) == sex_of(key)] or fitting
        if len(fitting) > 1 and len(self._uses.get(key, ())) >= HABIT:
            others = [character for character in fitting if not self._other_uses(character, name)]
            fitting = others if len(others) == 1 else fitting
        return fitting

    def _agree(self, key: Key, character: str) -> bool:
        form, sex = self._roster.forms[character][0], self._sex(character)
        titles = {*key[:-1], *form[:-1]}
        if (sex_of(key) and sex and sex != sex_of(key)) or (titles & english.WIVES and titles & english.MISSES):
            return False
        if english.WIVES & set(key[:-1]) and not english.WIVES & set(form):
            unheard = len(untitled(form)) > 1 and not self._other_uses(character, untitled(key))
            return sex == "she" or (unheard and character in self._listed)
        if english.WIVES & set(form[:-1]) and not sex_of(key) and untitled(key) == form[-1:]:
            return _sex_in(self._uses.get(key, ())) == "she"
        return True

    def _sex(self, character: str) -> str | None:
        form = self._roster.forms[character][0]
        first_name = untitled(form)[:1]
        return sex_of(form) or _sex_in([*self._uses.get(form, ()), *self._uses.get(first_name, ())])

    def _other_uses(self, character: str, name: Key) -> bool:
        """Whether the captions call the character by another word of their name."""
        words = {word for form in self._roster.forms[character] for word in untitled(form)} - set(name)
        return any((word,) in self._people for word in words)

    def _vouches(self, character: str, key: Key) -> bool:
        """Whether being in a known name makes a phrase a person: "Hale" is one, the "TV" of "TV Anchor" is not."""
        lexicon, uses = self._lexicon, self._uses[key]
        name = untitled(self._roster.forms[character][0])
        if any(use.determiner == "the" and use.telling for use in uses):
            return key[-1] in english.TITLES or (key[-1] == name[-1] and lexicon.is_person_noun(key[-1]))
        proper = any(lexicon.sounds_like_name(word) or not lexicon.is_word(word) for word in name if word.isalpha())
        return proper and any(not (use.determiner or use.modifies or use.located) for use in uses)

    def _respell(self, key: Key) -> Key:
        """A rare name that is a known one misspelt, or its possessive without the apostrophe."""
        uses = self._uses[key]
        if len(key) > 1 or len(uses) > HABIT:
            return key
        bare = key[0] if any(use.verb or use.owns for use in uses) else key[0].removesuffix("s")
        known = self._respelt.get(_sound(key[0])) or self._respelt.get(_sound(bare)) or key[0]
        beside = {use.caption for use in uses} & {use.caption for use in self._uses.get((known,), ())}
        return key if beside else (known,)

    def _shorter(self, key: Key) -> list[str]:
        """Those listed by one word of this name alone, as Ben is for "Ben Carter", unless two names share the word."""
        words = [word for word in untitled(key) if self._full_names[word] == 1]
        holders = [character for word in words for character in self._roster.holding((word,))]
        short = [one for one in holders if len(untitled(self._roster.forms[one][0])) == 1]
        return [character for character in short if character in self._listed and self._agree(key, character)]

    def _spelling(self, key: Key) -> str:
        spellings = Counter(use.text for use in self._uses[key])
        text = max(spellings, key=lambda text: (not text.isupper() and not text.islower(), spellings[text], text))
        shouted = text.isupper() and len(text) > 2 and not re.search(r"\d", text)
        return character_name(text.title() if shouted or text.islower() else text)


def _is_plain_word(key: Key, use: Use, words: Sequence[Word], lexicon: Lexicon) -> bool:
    """Whether a name that is also a word is that word here: "Will he jump?", "Rose petals fall", "a Marine"."""
    if not lexicon.is_word(key[-1]):
        return False
    if use.determiner in english.INDEFINITE or (key[-1] in english.CALENDAR and use.located):
        return True
    if use.telling or len(key) > 1:
        return False
    after = words[use.stop] if use.stop < len(words) and words[use.stop].joined else None
    if use.determiner and not lexicon.is_person_noun(key[0]):
        return True
    if words[use.first].joined and words[use.first - 1].key in english.PRONOUNS:  # "THEY HOPE"
        return True
    if after and words[use.first].opens and (after.key in english.PRONOUNS | english.DETERMINERS or after.key == "of"):
        return True
    auxiliary = key[0] in english.AUXILIARIES and not use.verb and after and after.key not in ("and", "or")
    return use.modifies or bool(auxiliary)


def _sex_in(uses: Iterable[Use]) -> str | None:
    votes = Counter(use.pronoun for use in uses)
    return "he" if votes["he"] > 2 * votes["she"] else "she" if votes["she"] > 2 * votes["he"] else None


def _sound(word: str) -> str:
    """Spellings that sound alike: Haris and Harris, Tracy and Tracey. Short names are too close to one another."""
    return re.sub(r"(.)\1", r"\1", word).replace("ey", "y") if len(word) > 4 else word
