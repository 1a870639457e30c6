"""BLEU and CIDEr of the generated captions, by the COCO caption scorers.

They use one reference and our tokens, so they differ from those of the ActivityNet Captions server.
"""

from collections.abc import Mapping, Sequence

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider

from mvad_names.entities.events import Event
from mvad_names.entities.sentences import wording


def language_scores(events: Sequence[Event], generated: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Against each event's one true sentence, in lower case and without punctuation. Empty if there is none."""
    true = {event.id: [text] for event in events if (text := " ".join(wording(event.tokens)))}
    if not true:
        return {}
    predicted = {event: [" ".join(wording(generated.get(event, ())))] for event in true}
    bleu, _ = Bleu().compute_score(true, predicted, verbose=0)
    cider, _ = Cider().compute_score(true, predicted)
    return {f"BLEU_{order}": score for order, score in enumerate(bleu, 1)} | {"CIDEr": float(cider)}
