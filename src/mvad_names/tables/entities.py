"""Events, the words that name objects in them, and the boxes of those words."""

from typing import NamedTuple

import pyarrow as pa

from mvad_names.boxes import FACE
from mvad_names.tables.captions import CLIPS
from mvad_names.tables.naming import NAMES
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.table import CLIP, FLAG, FLOAT, INT, MOVIE, SECONDS, TEXT, TRAJECTORY, VIDEO, Column, Table
from mvad_names.tables.tracks import FRAME

CAPTION_SET = Column(TEXT, "The caption set, or the movie.")
EVENT = Column(TEXT, "A stretch of video with one sentence: `movie/video/segment`.")
TOKENS = Column(pa.list_(TEXT), "The sentence's words; none where it is withheld.")
PLACE = Column(INT, "Which token of the sentence, from 0.")
NAME = Column(TEXT, "The object's class.")
STILL = Column(INT, "Which of the event's ten frames, from 0.")
SCORE = Column(FLOAT, "The grounder's confidence, from 0 to 1.")
SENTENCE = Column(TEXT, "Which sentence, on whose frames: one of `entities.grounder.requests.Sentence`.")


class EventTables(NamedTuple):
    events: Table
    annotations: Table


def _event_tables(stage: str) -> EventTables:
    events = {
        "event": EVENT,
        "movie": CAPTION_SET,
        "video": VIDEO,
        "segment": Column(TEXT, "The event's id in its video."),
        "split": Column(TEXT, "A split of ActivityNet Entities, `pretraining` or `uncaptioned`."),
        "start": Column(SECONDS, "Seconds from the video's first frame; null for a whole video."),
        "end": Column(SECONDS, "As `start`."),
        "tokens": TOKENS,
    }
    annotations = {
        "event": EVENT,
        "box": Column(INT, "Counted from 0 in the event. Words that share a box refer to the same thing."),
        "place": PLACE,
        "name": NAME,
        "frame": STILL._replace(doc="Which of the event's ten frames; null where the box is withheld."),
        **{side: Column(pa.float64(), "The box, in a frame resized to width 720.") for side in FACE},
    }
    return EventTables(Table(f"entities/{stage}/events", events), Table(f"entities/{stage}/annotations", annotations))


DATASET = _event_tables("ingest")
MOVIE_EVENTS = _event_tables("movies")
CLASSES = Table("entities/ingest/classes", {"name": NAME})
EVENT_VIDEOS = Table("entities/ingest/videos", {**VIDEOS.columns, "movie": CAPTION_SET})
FEATURE_FILES = Table(
    "entities/ingest/given_features",
    {
        "movie": CAPTION_SET,
        "video": VIDEO,
        "duration": Column(SECONDS, "The seconds that the video's rows cover; null if unknown."),
        "stamp": Column(TEXT, "Changes when the feature files do."),
    },
)
CONCEPTS = Table(
    "entities/concepts/concepts",
    {
        "window": Column(TEXT, "A stretch of video, as `entities.events.Event.window` names it."),
        "concepts": Column(pa.list_(TEXT), "The predicted nouns and verbs, the likeliest first."),
    },
)
GENERATED = Table("entities/caption/captions", {"event": EVENT, "tokens": TOKENS})
NARRATED = Table("entities/narrate/captions", GENERATED.columns)
SENTENCES = Table(
    "entities/generate/sentences",
    {
        "event": EVENT,
        "trajectory": TRAJECTORY._replace(doc="The face of the person described; null for a scene with none."),
        "frame": FRAME._replace(doc="The first that the model saw."),
        "text": Column(TEXT, "One sentence. A person's begins with SOMEONE."),
    },
)
CANDIDATES = Table(
    "entities/ground/candidates",
    {
        "sentence": SENTENCE,
        "event": EVENT,
        "model": Column(TEXT, "`detr`, `start` (MDETR before fine-tuning) or `seed-N`."),
        "place": PLACE,
        "name": NAME,
        "query": Column(FLAG, "The word is annotated, or passed query extraction."),
        "frame": STILL,
        "score": SCORE,
        **{side: Column(FLOAT, "The box, as a share of the frame's width or height.") for side in FACE},
    },
)
DESCRIPTIONS = Table(
    "entities/describe/descriptions",
    {
        **{name: CLIPS.columns[name] for name in ("movie", "clip", "video", "start", "end")},
        "someone": Column(TEXT, "The model's sentences, with SOMEONE for each person."),
        "text": Column(TEXT, "The sentence with sure names filled in."),
        "model": Column(TEXT, "The model that wrote it. No person did."),
    },
)
PEOPLE = Table("entities/describe/people", NAMES.columns)
"""Who each SOMEONE of `DESCRIPTIONS.someone` is."""
OBJECTS = Table(
    "entities/describe/objects",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "video": VIDEO,
        "frame": FRAME,
        "word": Column(TEXT, "The object's word in the sentence."),
        "score": SCORE,
        **{side: Column(FLOAT, "The object's box, in pixels of the upright stored frame.") for side in FACE},
    },
)
