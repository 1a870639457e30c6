"""What the parser says of a sentence's words: lemmas, concepts and object queries."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

lazy from spacy.tokens import Doc

from mvad_names.entities.events import Word
from mvad_names.models.parser import load_parser

# ActivityNet Entities' classes come from CoreNLP, which takes these to their subject forms; spaCy does not.
PRONOUNS = {"him": "he", "his": "he", "her": "she", "them": "they", "their": "they"}
NOMINAL = ("NOUN", "PROPN", "PRON")


def parse(sentences: Iterable[Sequence[str]]) -> Iterator[Any]:
    """One spaCy document a sentence, with the very tokens given."""
    parser = load_parser(("ner",))
    return parser.pipe((Doc(parser.vocab, [token or " " for token in tokens]) for tokens in sentences), batch_size=128)


def lemmas(words: Iterable[str]) -> dict[str, str]:
    """Each word's lemma when it stands alone, as the scorer needs them."""
    distinct = sorted(set(words))
    documents = parse([word.lower()] for word in distinct)
    return {word: _lemma(document[0]) for word, document in zip(distinct, documents, strict=True)}


def nouns_and_verbs(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """The concept labels of each sentence."""
    return [sorted({_lemma(word) for word in words if word.pos_ in ("NOUN", "VERB")}) for words in parse(sentences)]


def vocabulary_words(document: Any, classes: Collection[str] | None) -> list[Word]:
    """Every word that spells a class, whatever its part of speech. With no `classes`, every word is its own."""
    found = []
    for token in document:
        # "shorts" is a class as it stands, and spaCy takes even the noun "leaves" to "leave".
        forms = [token.lower_, _lemma(token), re.sub("ves$", "f", token.lower_)]
        names = forms[1:2] if classes is None else [form for form in forms if form in classes]
        found += [Word(token.i, name) for name in names[:1]]
    return found


def object_queries(document: Any, classes: Collection[str] | None, abstract: Collection[str]) -> list[Word]:
    """The nouns and pronouns that are classes, less the abstract ones (section 2.2, "Object Queries Extraction")."""
    words = vocabulary_words(document, classes)
    return [word for word in words if word.name not in abstract and document[word.place].pos_ in NOMINAL]


def _lemma(token: Any) -> str:
    return PRONOUNS.get(token.lower_, token.lemma_.lower())
