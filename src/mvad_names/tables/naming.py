"""Who each face is, and who each SOMEONE is."""

from mvad_names.tables.captions import CAPTION, START
from mvad_names.tables.table import CLIP, FLAG, FLOAT, INT, MOVIE, TEXT, TRAJECTORY, Column, Table
from mvad_names.tables.tracks import FRAME, TRACK

UNKNOWN, WRONG = "unknown", "wrong"

LABEL = Column(TEXT, "A character, `unknown` (outside the cast, or undecided) or `wrong` (not a face).")
CONFIDENCE = Column(FLOAT, "The chance of being right, from 0 to 1.")
REVIEWERS = Column(INT, "How many reviewers gave this label.")
MENTION_KEY = {"movie": MOVIE, "clip": CLIP, "caption": CAPTION, "start": START}

PHRASES = Table(
    "annotate/phrases",
    {
        **MENTION_KEY,
        "phrase": Column(TEXT, "The caption's words about the mention, without names; null if they show nothing."),
        "pronoun": Column(TEXT, "`he` or `she` where any pronoun of the caption seems to mean them; else null."),
        "same": Column(FLAG, "The words say that the caption has mentioned this person before."),
    },
)
PHRASE_SCORES = Table(
    "annotate/phrase_scores",
    {
        **MENTION_KEY,
        "trajectory": TRAJECTORY,
        "score": Column(FLOAT, "The log of how much better the phrase suits this person than anyone in the movie."),
    },
)
PRONOUN_SCORES = Table(
    "annotate/pronoun_scores",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "she": Column(FLOAT, "The log-odds that a caption would call the person `she`, against `he`."),
    },
)
LABELS = Table(
    "annotate/labels",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "label": LABEL,
        "origin": Column(TEXT, "`auto` or `review`."),
        "confidence": CONFIDENCE,
        "reviewers": REVIEWERS,
        "train_label": Column(TEXT, "The label without val and test captions."),
        "guess": Column(TEXT, "The likeliest character, however unlikely; null if the movie names nobody."),
        "guess_confidence": CONFIDENCE._replace(doc="The chance that `guess` is right."),
        "toss_up": Column(FLAG, "Whether another character is about as likely as `guess`."),
    },
)
PARTS = Table(
    "annotate/parts",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "first_frame": FRAME,
        "last_frame": FRAME,
        "label": LABEL,
        "reviewers": REVIEWERS,
    },
)
"""The pieces of the trajectories that review split. `LABELS` gives such a trajectory the label of its longest piece."""
REFUSALS = Table("annotate/refusals", {"movie": MOVIE, "trajectory": TRAJECTORY, "label": LABEL})
"""The labels that reviewers said a trajectory has not."""
CLIP_TRACKS = Table(
    "annotate/clip_tracks",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "trajectory": TRAJECTORY,
        "track": TRACK,
        "first_frame": FRAME,
        "label": LABEL,
        "train_label": LABELS.columns["train_label"],
    },
)
"""Each clip with the tracks whose middle is in it. A track across two pieces of a split trajectory is `unknown`."""
LINKS = Table(
    "annotate/links",
    {**MENTION_KEY, "trajectory": TRAJECTORY, "track": TRACK},
)
"""Each named mention with each track of its character in its clip."""
VERB_SCORES = Table(
    "train/verb_scores",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "verb": Column(TEXT, "A verb of one of the clip's mentions."),
        "trajectory": TRAJECTORY,
        "track": TRACK,
        "distance": Column(FLOAT, "The network's p(t, v): low if the track looks like the verb; null without it."),
        "score": Column(FLOAT, "By `train.matcher`: the log of how much likelier the track makes the verb."),
    },
)
COEFFICIENTS = Table(
    "train/weights",
    {
        "cue": Column(TEXT, "Something that tells who is meant."),
        "prior": Column(FLOAT, "Its coefficient before any training."),
        "weight": Column(FLOAT, "Its coefficient in the joint decision, in nats a unit."),
    },
)
METHOD = Column(TEXT, "`default`, `paper`, `prominent`, `frequent` or `random`.")
SIDE = Column(TEXT, "`val` or `test`.")
SUBSET = Column(TEXT, "`all`, or `paper`: mentions with a verb whose character has a track in the clip.")
INTERVAL = {
    "mentions": Column(INT, "How many names were hidden."),
    "accuracy": Column(FLOAT, "The share of them that was found."),
    "low": Column(FLOAT, "The lower end of its 95% interval."),
    "high": Column(FLOAT, "The upper end."),
}
PREDICTIONS = Table(
    "evaluate/predictions",
    {
        **MENTION_KEY,
        "split": SIDE,
        "character": Column(TEXT, "The hidden name."),
        "people": Column(INT, "How many people are in view in the clip."),
        "method": METHOD,
        "guess": Column(TEXT, "The method's answer; null if it has none."),
        "right": Column(FLOAT, "1 if that is the hidden name, else 0; for `random`, the chance that it is."),
        "confidence": CONFIDENCE._replace(doc="The default's chance of being right; null for other methods."),
    },
)
ACCURACY = Table(
    "evaluate/accuracy",
    {
        "method": METHOD,
        "split": SIDE,
        "subset": SUBSET,
        "group": Column(TEXT, "`all`, `1 mention`, `2+ mentions`, `0 in view`, `1 in view` or `2+ in view`."),
        **INTERVAL,
        "right": Column(FLOAT, "The share that `name.confidence` writes with the right name; null but for `default`."),
        "wrong": Column(FLOAT, "The share that it writes with another."),
        "left": Column(FLOAT, "The share that it leaves as SOMEONE."),
    },
)
TABLE_2 = Table(
    "paper/table2/table2",
    {
        "loss": Column(TEXT, "A value of `train.loss`, or `random`."),
        "classifier": Column(TEXT, "A value of `evaluate.classifier`."),
        "split": SIDE,
        "subset": SUBSET,
        **INTERVAL,
        "deviation": Column(FLOAT, "The standard deviation of the accuracy between seeds."),
    },
)
NAMES = Table(
    "name/names",
    {
        **MENTION_KEY,
        "character": Column(TEXT, "The best guess for a bare SOMEONE; null if the movie names nobody."),
        "confidence": CONFIDENCE,
        "trajectory": TRAJECTORY._replace(doc="The face that is meant; null if none is in view."),
        "written": Column(FLAG, "The name was sure enough to take the place of SOMEONE in the captions."),
    },
)
NAMED_CAPTIONS = Table(
    "name/captions",
    {"movie": MOVIE, "clip": CLIP, "caption": CAPTION, "text": Column(TEXT, "The caption with sure names filled in.")},
)
