"""Frames, and the faces followed through them."""

from mvad_names.boxes import BODY, FACE
from mvad_names.tables.table import (
    BYTES,
    FLAG,
    FLOAT,
    INT,
    MOVIE,
    SECONDS,
    TEXT,
    TRAJECTORY,
    VECTOR,
    VIDEO,
    Column,
    Table,
)

TRACK_FRAMES = 16

FRAME = Column(INT, "Counted from 0 in the video, in presentation order.")
TRACK = Column(TEXT, "16 consecutive frames of a trajectory: `trajectory/first_frame`.")
SHOT = Column(INT, "Counted from 0 in the video.")
CROP = Column(BYTES, "A square JPEG around the face, as `faces.crops` cuts it.")

FRAMES = Table(
    "frames/index",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "frame": FRAME,
        "time": Column(SECONDS, "Seconds from the video's first frame."),
        "keyframe": Column(FLAG, "Decoding can start here."),
    },
    sharded=True,
)
PACKETS = Table(
    "frames/packets",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "packet": Column(INT, "For each frame in turn, the packet that holds it, counted from 0 in decoding order."),
    },
    sharded=True,
)
"""Only for long videos that had to be decoded to be indexed."""
SAMPLES = Table(
    "frames/samples",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "frame": FRAME,
        "time": FRAMES.columns["time"],
        "jpeg": Column(BYTES, "The whole frame, upright, with square pixels, scaled down."),
    },
    sharded=True,
)
SPAN = {
    "first_frame": FRAME,
    "last_frame": Column(INT, "Inclusive."),
    "start": Column(SECONDS, "The time of the first frame."),
    "end": Column(SECONDS, "The time of the last frame."),
}
SHOTS = Table("track/shots", {"movie": MOVIE, "video": VIDEO, "shot": SHOT, **SPAN}, sharded=True)
DAMAGE = Table(
    "track/damage",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "cause": Column(TEXT, "What is wrong with a video that was used all the same."),
        "frame": Column(INT, "Near which frame; null if the file does not tell."),
    },
)
BOXES = Table(
    "track/boxes",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "trajectory": TRAJECTORY,
        "frame": FRAME,
        "time": FRAMES.columns["time"],
        **{side: Column(FLOAT, "The face box.") for side in FACE},
        **{side: Column(FLOAT, "The paper's body box, which may reach past the frame.") for side in BODY},
        "method": Column(TEXT, "How the box was obtained: `mtcnn`, `onet`, `mil`, `interpolated` or `given`."),
    },
    sharded=True,
)
TRAJECTORIES = Table(
    "track/trajectories",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "trajectory": TRAJECTORY,
        "shot": Column(INT, "The shot of the first frame. Only given boxes may run on into another."),
        **SPAN,
        "last_frame": Column(INT, "Inclusive. Every frame between the two has a box."),
        **{side: Column(FLOAT, "The median face box.") for side in FACE},
        "score": Column(FLOAT, "MTCNN's mean confidence in the face, from 0 to 1; 1 if given."),
        "sha256": Column(TEXT, "The SHA-256 of the video in which the face was followed."),
    },
    sharded=True,
)
TRACKS = Table(
    "track/tracks",
    {"movie": MOVIE, "video": VIDEO, "track": TRACK, "trajectory": TRAJECTORY, "first_frame": FRAME},
    sharded=True,
)
CROPS = Table(
    "track/crops",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "trajectory": TRAJECTORY,
        "frame": FRAME,
        "quality": Column(FLOAT, "From 0 to 1: large, sharp, frontal and sure is high. A trajectory's best is first."),
        "jpeg": CROP,
        "landmarks": Column(VECTOR, "x and y in the JPEG of each eye, the nose and each corner of the mouth."),
        "person_jpeg": Column(BYTES, "The person from hair to hips, as far as the frame goes, stretched to one size."),
        "person_face": Column(VECTOR, "The face's box in that picture, in shares of its width and height."),
        "backdrop": Column(BYTES, "The whole frame as 18 rows of 32 RGB pixels, by which scenes are told apart."),
    },
    sharded=True,
)
