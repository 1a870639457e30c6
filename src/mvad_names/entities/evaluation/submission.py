"""`submission.zip`, as the challenge's server takes it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from mvad_names.entities.evaluation.scoring import Predictions
from mvad_names.entities.events import Event


def results(events: Iterable[Event], predictions: Predictions) -> dict[str, dict[str, Any]]:
    """The `results` of a submission file: by video, then by segment."""
    videos: dict[str, dict[str, Any]] = {}
    for event in events:
        if event.id in predictions:
            grounded = predictions[event.id]
            videos.setdefault(event.video, {})[event.segment] = {
                "clss": [found.word.name for found in grounded],
                "idx_in_sent": [found.word.place for found in grounded],
                "bbox_for_all_frames": [found.boxes.tolist() for found in grounded],
            }
    return videos


def submission_members(
    true: dict[str, Any], generated: dict[str, Any], external_data: str
) -> Iterator[tuple[str, bytes]]:
    """The two files of the archive. `true` and `generated` are the `results` of sub-tasks I and II."""
    for mode, found in (("GT", true), ("gen", generated)):
        document = {"results": found, "eval_mode": mode, "external_data": {"used": True, "details": external_data}}
        yield f"submission_{mode.lower()}.json", json.dumps(document, allow_nan=False).encode()
