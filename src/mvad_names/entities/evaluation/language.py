"""BLEU and CIDEr of the generated captions, by the COCO caption scorers."""

from collections.abc import Mapping, Sequence

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider

from mvad_names.entities.events import Event


def language_scores(events: Sequence[Event], generated: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Against each event's one true sentence, in lower case and without punctuation. Empty if there is none."""
    true = {event.id: [text] for event in events if (text := _plain(event.tokens))}
    if not true:
        return {}
    guessed = {event: [_plain(generated.get(event, ()))] for event in true}
    bleu, _ = Bleu().compute_score(true, guessed, verbose=0)
    cider, _ = Cider().compute_score(true, guessed)
    return {f"BLEU_{order}": score for order, score in enumerate(bleu, 1)} | {"CIDEr": float(cider)}


def _plain(tokens: Sequence[str]) -> str:
    return " ".join(token.lower() for token in tokens if any(map(str.isalnum, token)))
