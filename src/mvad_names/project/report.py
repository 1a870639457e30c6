"""All that the report says, read from a finished run. What the release holds is taken from there, so the two agree."""

import json

import pandas as pd

from mvad_names.project.layout import Project
from mvad_names.project.thumbnails import read_best_crops
from mvad_names.release.reader import Release
from mvad_names.release.timeline import timed_trajectories
from mvad_names.report.captions import MENTION_KEY, choose_samples, quote, with_guesses, with_rewrites
from mvad_names.report.findings import (
    Findings,
    caption_files,
    count,
    doubtful_faces,
    doubtful_names,
    unmatched_decisions,
)
from mvad_names.report.gallery import GUESS, make_gallery, thumbnail
from mvad_names.report.scores import arrange
from mvad_names.report.screen_time import screen_time
from mvad_names.tables.captions import CLIPS, KINDS
from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.naming import ACCURACY, LABELS, NAMES
from mvad_names.tables.review import REWRITES, UNMATCHED_FACES, UNMATCHED_MENTIONS
from mvad_names.tables.rows import by_movie
from mvad_names.tables.source import skipped

# These bound the page at about 10 MB, however large the source.
MAX_PICTURES, MAX_MOVIES = 7500, 150
MAX_DOUBTFUL_FACES, MAX_DOUBTFUL_EACH = 36, 4  # a character's faces tend to share one confidence


def read_findings(project: Project) -> Findings:
    root = project.data
    release = Release(root / "release")
    names = NAMES.read(root).merge(release.mentions[MENTION_KEY], on=MENTION_KEY, validate="1:1")
    mentions = with_rewrites(with_guesses(release.mentions, names), REWRITES.read(root))
    doubts, unsure = doubtful_names(names), doubtful_faces(release.trajectories)
    unsure = unsure.groupby(["movie", "label"]).head(MAX_DOUBTFUL_EACH).head(MAX_DOUBTFUL_FACES)
    doubted, samples = (
        quote(chosen, release.captions, mentions, release.links)
        for chosen in (doubts, choose_samples(names, release.links, doubts))
    )
    shown = {*unsure["trajectory"], *(phrase.trajectory for sample in doubted + samples for phrase in sample.phrases)}

    labels_of, movies = by_movie(LABELS.read(root, columns=["movie", *GUESS])), release.movies[:MAX_MOVIES]
    galleries, screen_times = [], {}
    for movie in movies:
        tables, labels, clusters = release.movie(movie), labels_of(movie), CLUSTERS.read(root, movie)
        faces, budget = timed_trajectories(tables), MAX_PICTURES // len(movies)
        galleries.append(make_gallery(movie, faces, labels, clusters, tables.characters, budget))
        screen_times[movie] = screen_time(faces, tables.videos, tables.clips)
        shown.update(galleries[-1].faces)
    # A trajectory that review split is not among these: its crop may be of either person.
    pictured = release.trajectories[release.trajectories["trajectory"].isin(shown)]
    shown = {*pictured["trajectory"]}
    crops = (crop for movie in pictured["movie"].unique() for crop in read_best_crops(root, movie))

    paths = sorted(root.glob("*/notes.json"))
    notes = [(path.parent.name, note) for path in paths for note in json.loads(path.read_bytes())]
    stages = sorted(path.parent.name for path in root.glob("*/skipped.parquet"))
    skips = pd.concat([skipped(stage).read(root).assign(stage=stage) for stage in stages])
    return Findings(
        about=release.manifest,
        totals=count(release, names),
        galleries=galleries,
        screen_times=screen_times,
        doubtful_faces=unsure,
        doubtful_captions=doubted,
        samples=samples,
        pictures={face: thumbnail(jpeg) for face, jpeg in crops if face in shown},
        scores=arrange(ACCURACY.read(root)),
        tested_on_dialogue=bool(CLIPS.read(root, columns=["dialogue"])["dialogue"].any()),
        caption_files=caption_files(KINDS.read(root)),
        table1=json.loads((release.root / "statistics/table1.json").read_bytes())["rows"],
        figure2=(release.root / "statistics/figure2.svg").read_bytes(),
        review=json.loads((project.root / "metrics/annotate.json").read_bytes()),
        unmatched=unmatched_decisions(UNMATCHED_FACES.read(root), UNMATCHED_MENTIONS.read(root)),
        # A file that several stages skip for one cause counts once.
        skipped=skips.drop_duplicates(["file", "cause"]).sort_values("file", kind="stable"),
        notes=pd.DataFrame(notes, columns=["stage", "note"]),
    )
