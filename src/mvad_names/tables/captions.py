"""Captions, the people that they mention, and the split of their clips."""

from mvad_names.tables.source import FILE, PORTRAITS
from mvad_names.tables.table import BYTES, CLIP, FLAG, INT, MOVIE, SECONDS, TEXT, VIDEO, Column, Table

SPLIT_NAMES = ("train", "val", "test")
SPEAKING = "{} speaks."  # the caption that a speaker's label stands for

CAPTION = Column(INT, "Which of the clip's captions, from 0.")
START = Column(INT, "The offset of the mention's first character in the original caption.")
PRONOUN = Column(TEXT, "`he` or `she` where the cast tells; else null.")

CLIPS = Table(
    "ingest/clips",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "video": VIDEO._replace(doc="The video that shows the clip; null if there is none."),
        "start": Column(
            SECONDS, "Where the clip begins, in seconds from the video's first frame; null for a whole video."
        ),
        "end": Column(SECONDS, "Where it ends. Both include the parameters `pad` and `offset`."),
        "timeline": Column(TEXT, "The clock of the next two columns: a film's video, or the movie; null if unknown."),
        "film_start": Column(SECONDS, "The clip's place in the film, from its cue or LSMDC id; null if unknown."),
        "film_end": Column(SECONDS, "As `film_start`."),
        "dialogue": Column(
            FLAG, 'It is a line of dialogue, with the caption "Joey speaks." in place of a description.'
        ),
        "position": Column(INT, "The clip's rank in its movie, in story order as far as that is known."),
    },
)
CAPTIONS = Table(
    "ingest/captions",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "caption": CAPTION,
        "text": Column(TEXT, "The original caption, on one line, less styling tags."),
    },
)
CAST = Table(
    "ingest/cast",
    {
        "movie": MOVIE,
        "character": Column(TEXT, "The name as the cast gives it, less notes such as `(voice)`."),
        "alias": Column(TEXT, "Another name of theirs. Each character also has one row where this is null."),
        "pronoun": PRONOUN,
    },
)
CAPTION_FILES = Table(
    "ingest/caption_files",
    {
        "file": Column(TEXT, "The caption file's path. Its text is `before` + `raw` of all its rows, in order."),
        "encoding": Column(TEXT, "The codec that turns that text back into the file's bytes."),
        "syntax": Column(TEXT, "`srt`, `vtt`, `ass`, `xml`, `lines`, or the delimiter of a sheet."),
        "before": Column(TEXT, "All that stands between the previous caption and this one."),
        "raw": Column(TEXT, "The caption as the file spells it, with its quoting and styling."),
        "movie": MOVIE._replace(doc="Null, like the next two columns, in the row that holds the file's end."),
        "clip": CLIP,
        "caption": CAPTION,
        "cell": Column(TEXT, "In a workbook, which has no `before` or `raw`: the sheet's part and the cell."),
        "workbook": Column(BYTES, "In its last row: the whole file."),
    },
)
KINDS = Table(
    "ingest/kinds",
    {
        "movie": MOVIE,
        "file": FILE,
        "kind": Column(TEXT, "`descriptions` or `dialogue`. A file that holds both has two rows."),
        "cues": Column(INT, "How many of that kind it holds."),
        "used": Column(INT, "Its captions, or its lines with a speaker; 0 if another file comes first."),
        "embedded": Column(FLAG, "It is a stream inside a video."),
    },
)
DIALOGUE = Table(
    "ingest/dialogue",
    {
        "movie": MOVIE._replace(doc="One with descriptions. In the others, each line is a clip with a caption."),
        "video": VIDEO,
        "start": Column(SECONDS, "Where a line of dialogue begins, from the first frame; null for the whole video."),
        "end": Column(SECONDS, "Where it ends."),
        "speaker": Column(TEXT, "Its label, as written."),
    },
)
CHARACTERS = Table(
    "mentions/characters",
    {
        "movie": MOVIE,
        "character": Column(TEXT, "A name from the cast, the captions, the dialogue, a portrait or a correction."),
        "pronoun": PRONOUN,
    },
)
SPEAKERS = Table(
    "mentions/speakers",
    {
        **{name: column for name, column in DIALOGUE.columns.items() if name != "speaker"},
        "character": Column(TEXT, "Who speaks it, spelt as in `mentions/characters`."),
    },
)
NAMED_PORTRAITS = Table(
    "mentions/portraits",
    {**PORTRAITS.columns, "character": Column(TEXT, "Whom the portrait shows, spelt as in `mentions/characters`.")},
)
MENTIONS = Table(
    "mentions/mentions",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "caption": CAPTION,
        "start": START,
        "end": Column(INT, "The offset after its last character."),
        "character": Column(TEXT, "Who is meant; null for a bare SOMEONE."),
        "verb": Column(TEXT, "The lemma of the verb whose subject this is, or whose agent in a passive; null if none."),
        "role": Column(TEXT, "`subject`, `passive` (subject of a passive), `object`, `possessor` or `other`."),
        "pronoun": Column(TEXT, "`he` or `she` where the caption's own pronouns tell; else null."),
        "origin": Column(TEXT, "`auto` or `review`."),
    },
)
SOMEONE_CAPTIONS = Table(
    "mentions/captions",
    {
        **CAPTIONS.columns,
        "someone": Column(TEXT, "The caption with SOMEONE for each mention."),
        "tagged": Column(TEXT, "The caption with `SOMEONE<Name>` for each named mention."),
    },
)
SPLIT = Table("split/split", {"movie": MOVIE, "clip": CLIP, "split": Column(TEXT, "`train`, `val` or `test`.")})
