"""What each mention does in its sentence, from spaCy's dependency parse."""

from collections.abc import Sequence
from typing import NamedTuple

lazy from spacy.language import Language
lazy from spacy.tokens import Token

from mvad_names.captions.people.english import AUXILIARIES, DETERMINERS
from mvad_names.captions.people.lexicon import Lexicon
from mvad_names.captions.people.usage import noun_phrase_start, pronoun_after, verb_after
from mvad_names.captions.people.words import Word, split_words

BATCH = 128
_OBJECTS = {"dobj", "pobj", "dative"}


class Part(NamedTuple):
    verb: str | None
    role: str
    pronoun: str | None


class _Stand(NamedTuple):
    """The pronoun that stands in for a mention, and what the words around the mention tell without a parse."""

    offset: int
    owns: bool
    verb: str | None
    pronoun: str | None


def parts(captions: Sequence[tuple[str, Sequence[tuple[int, int]]]], parser: Language, lexicon: Lexicon) -> list[Part]:
    """A `Part` for each span of each caption, in order. A caption's spans must be sorted.

    Mentions are parsed as pronouns: the parser takes "Mara walks" for a compound noun far more often than "he walks".
    """
    masked = [_mask(text, spans, lexicon) for text, spans in captions]
    offsets: dict[str, set[int]] = {}
    for text, stands in masked:
        offsets.setdefault(text, set()).update(stand.offset for stand in stands)
    parsed = {}
    for text, doc in zip(offsets, parser.pipe(offsets, batch_size=BATCH), strict=True):
        for offset in offsets[text]:
            parsed[text, offset] = _verb_and_role(doc.char_span(offset, offset + 1, alignment_mode="expand")[0])

    found = []
    for text, stands in masked:
        for stand in stands:
            verb, role = (None, "possessor") if stand.owns else parsed[text, stand.offset]
            if verb is None and stand.verb and stand.verb not in AUXILIARIES and role == "other":
                verb, role = stand.verb, "subject"
            elif verb:  # the lemmatiser goes by the tag, and so leaves a verb alone that was tagged as another form
                verb = lexicon.lemma(verb, "verb") or verb
            found.append(Part(verb, role, stand.pronoun if role in ("subject", "passive") else None))
    return found


def _mask(text: str, spans: Sequence[tuple[int, int]], lexicon: Lexicon) -> tuple[str, list[_Stand]]:
    words = split_words(text)
    shouted = "".join(word.text for word in words if word.tag is None).isupper()
    masked, position, stands = "", 0, []
    for start, end in spans:
        inside = [index for index, word in enumerate(words) if word.start < end and start < word.end]
        owns, verb, leads, pronoun = False, None, False, None
        if inside:
            first, stop = noun_phrase_start(words, inside[0], lexicon), inside[-1] + 1
            start = max(min(start, words[first].start), position)
            owns = words[stop - 1].owns and words[stop - 1].end == end and not _is_contraction(words, stop, lexicon)
            leads = words[first].opens
            verb, pronoun = verb_after(words, stop, lexicon), pronoun_after(words, stop, lexicon)
            end += 0 if not owns else 2 if text[end + 1] in "sS" else 1
            subject = verb or _in_subject(words, first)
        stand_in = "his" if owns else "he" if inside and subject else "him"
        masked += text[position:start].lower() if shouted else text[position:start]
        stands.append(_Stand(len(masked), owns, verb, pronoun))
        masked += stand_in.title() if leads else stand_in
        position = end
    masked += text[position:].lower() if shouted else text[position:]
    return masked.replace("\u2019", "'"), stands


def _is_contraction(words: Sequence[Word], stop: int, lexicon: Lexicon) -> bool:
    """Whether the `'s` before `stop` is a verb, as in "Tom's holding a gun" and "Tom's been shot"."""
    if stop + 1 >= len(words) or not words[stop + 1].joined:
        return False
    verb, after = words[stop].key, words[stop + 1].key
    return verb in ("been", "got") or bool(
        verb.endswith("ing") and lexicon.lemma(verb, "verb") and after in DETERMINERS
    )


def _in_subject(words: Sequence[Word], first: int) -> bool:
    """Whether nothing before the mention can govern it, as at the start of a clause or in "A and B run"."""
    return not words[first].joined or words[first - 1].key in ("and", "as", "while", "when", "but", "then", "now")


def _verb_and_role(token: Token) -> tuple[str | None, str]:
    relative = next((child for child in token.children if child.dep_ == "relcl"), None)
    while token.dep_ in ("conj", "appos") and not _is_verb(token.head):  # "A and B run", "her son, B, runs"
        token = token.head
    head = token.head
    if token.dep_ in ("nsubj", "nsubjpass") and _is_verb(head):
        return head.lemma_.lower(), "subject" if token.dep_ == "nsubj" else "passive"
    if token.dep_ == "pobj" and head.dep_ == "agent":  # the one who acts in "A is hugged by B"
        return head.head.lemma_.lower(), "subject"
    for child in relative.children if relative else ():
        if child.lower_ == "who" and child.dep_ in ("nsubj", "nsubjpass"):
            return _verb_and_role(child)
    return None, "object" if token.dep_ in _OBJECTS else "other"


def _is_verb(token: Token) -> bool:
    return token.pos_ in ("VERB", "AUX")
