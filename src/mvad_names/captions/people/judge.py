"""Whether a phrase names a person, from how the captions use it and from what English says of its words."""

from collections.abc import Mapping, Sequence

from mvad_names.captions.people import english
from mvad_names.captions.people.lexicon import Lexicon
from mvad_names.captions.people.roster import Key, untitled
from mvad_names.captions.people.usage import Use

VERBS_OF_A_CHARACTER = 3  # different ones; the weather does one or two things
ACRONYM_LETTERS = 3  # at most; a longer word in capitals is more often a name, as scripts write them


def is_person(key: Key, uses: Sequence[Use], kinds: set[str], lower_case: Mapping[str, int], lexicon: Lexicon) -> bool:
    """`kinds` holds the words that the captions use for a kind of person or thing: "a Marine", "the Marines"."""
    name = untitled(key)
    if len(key) == 1 and key[0] in english.ANYBODY:
        return False
    if len(key) == 1 and key[0] in english.ABBREVIATIONS and any(use.paired for use in uses):  # "Mr. and Mrs. Hale"
        return False
    # "A tired Mara" is a person, but "a tired Marine" is one of a kind.
    if 2 * sum(use.determiner is not None or (use.described and key[-1] in kinds) for use in uses) > len(uses):
        return key[-1] not in kinds and _is_role(key, uses, lexicon)
    uses = [use for use in uses if not use.determiner]
    verbs = {use.verb for use in uses if use.verb} - {"be", "have"} - english.AUXILIARIES
    behaves = bool(verbs & english.HUMAN_VERBS) or len(verbs) >= VERBS_OF_A_CHARACTER
    telling = sum(use.telling for use in uses)
    ordinary = [word for word in name if lexicon.is_word(word) and not lexicon.sounds_like_name(word)]

    if len(name) < len(key):
        personal = key[0] in english.ABBREVIATIONS or key[0] not in english.RANKS  # as against "General Store"
        return bool(verbs or (telling and (personal or not ordinary)))
    if len(key) > 1:  # "Ohio River" and "Hale Street" end in a noun, but so does "Mara Stone"
        place = key[-1] in ordinary or any(map(lexicon.sounds_like_place, key))
        return behaves or (bool(verbs) and lexicon.sounds_like_name(key[0])) or not (place or _only_scenery(uses))

    (word,) = key
    if word in ordinary:
        if lexicon.is_inflected(word) and telling <= lower_case.get(word, 0) + 1:  # no plural is followed by "runs"
            return word.endswith("s") and word not in lower_case and any(use.singular for use in uses)
        if not telling:
            return bool(verbs & english.HUMAN_VERBS) or (behaves and word not in lower_case)
        if word in lower_case:
            return behaves
    if behaves:
        return True
    if word in english.CALENDAR or lexicon.sounds_like_place(word) or _is_acronym(word, uses, lexicon):
        return bool(verbs) and any(use.pronoun for use in uses)
    if verbs:
        return True
    if _only_scenery(uses):
        return False
    return bool(telling) or lexicon.sounds_like_name(word) or not lexicon.has_vector(word)


def _is_role(key: Key, uses: Sequence[Use], lexicon: Lexicon) -> bool:
    """Such as "the Engineer": the only one of the kind, who does what people do."""
    acting = [use for use in uses if use.verb and use.telling and use.determiner == "the"]
    if not acting or lexicon.sounds_like_place(key[-1]) or _is_acronym(key[-1], uses, lexicon):
        return False
    return lexicon.is_person_noun(key[-1]) or any(use.pronoun or use.verb in english.HUMAN_VERBS for use in acting)


def _only_scenery(uses: Sequence[Use]) -> bool:
    return all(use.located or use.modifies for use in uses)


def _is_acronym(word: str, uses: Sequence[Use], lexicon: Lexicon) -> bool:
    short = len(word) <= ACRONYM_LETTERS or lexicon.is_word(word)
    return short and not lexicon.sounds_like_name(word) and all(use.text.removesuffix("s").isupper() for use in uses)
