"""Label each trajectory, from review or else from the captions and portraits, and link mentions to tracks."""

from collections import defaultdict
from functools import partial

import pandas as pd

from mvad_names.cache import Cache
from mvad_names.decisions.faces import Reviewed, orphans, review_metrics, reviewed_labels
from mvad_names.decisions.match import BOX_COLUMNS
from mvad_names.identity.evidence import Answers
from mvad_names.identity.labels import label_trajectories
from mvad_names.identity.quality import quality
from mvad_names.naming.movies import MENTION, Movie
from mvad_names.naming.phrases import find_phrases
from mvad_names.naming.pictures import score_phrases, score_pronouns
from mvad_names.naming.tracks import label_tracks, link, tracks_in_clips
from mvad_names.params.naming import AnnotateParams
from mvad_names.project.movies import read_movies
from mvad_names.project.stage import Stage, run
from mvad_names.project.texts import cached_vectors
from mvad_names.tables.captions import CAPTIONS
from mvad_names.tables.faces import PERSONS
from mvad_names.tables.naming import (
    CLIP_TRACKS,
    LABELS,
    LINKS,
    PARTS,
    PHRASE_SCORES,
    PHRASES,
    PRONOUN_SCORES,
    REFUSALS,
    UNKNOWN,
    WRONG,
)
from mvad_names.tables.review import FACE_DECISIONS, UNMATCHED_FACES
from mvad_names.tables.rows import by_movie, stack
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, TRACKS

TABLES = PHRASES, PHRASE_SCORES, PRONOUN_SCORES, LABELS, PARTS, REFUSALS, CLIP_TRACKS, LINKS, UNMATCHED_FACES


def label(movie: Movie, reviewed: Reviewed, confidence: float) -> pd.DataFrame:
    """Rows of `LABELS`, with each one's `cluster` and its `automatic` label: the one it would have without review."""
    answers, evidence = Answers.of(reviewed.labels, reviewed.refused), movie.evidence
    labels = label_trajectories(evidence, answers, confidence)
    reviewers = reviewed.labels.set_index("trajectory")["reviewers"].reindex(labels["trajectory"], fill_value=0)
    return labels.assign(
        movie=movie.name,
        reviewers=reviewers.to_numpy(int),
        train_label=label_trajectories(evidence.told(movie.training_mentions), answers, confidence)["label"],
        automatic=(label_trajectories(evidence, Answers(), confidence) if answers.decided else labels)["label"],
        cluster=evidence.cluster,
    )


def main(stage: Stage) -> None:
    params, data = stage.params(AnnotateParams), stage.data
    decisions, videos, captions_of = FACE_DECISIONS.read(data), VIDEOS.read(data), by_movie(CAPTIONS.read(data))
    cache = Cache(stage.project.cache / "texts")
    found, counts = defaultdict(list, {UNMATCHED_FACES.name: [orphans(decisions, videos)]}), []
    for movie in read_movies(data):
        persons, embed = PERSONS.read(data, movie.name), partial(cached_vectors, cache, movie.name)
        phrases = find_phrases(movie.mentions, captions_of(movie.name))
        # Where nothing has a pronoun and all just "speak", the text model is never loaded.
        wanted = len(movie.evidence.cast_pronouns) or phrases["phrase"].notna().any()
        pronouns = score_pronouns(persons if wanted else persons[:0], embed)
        described = phrases, score_phrases(phrases, movie.presence, persons, embed), pronouns

        boxes = BOXES.read(data, movie.name, BOX_COLUMNS)
        reviewed = reviewed_labels(movie.name, decisions, videos, boxes, params.reviewers)
        labels = label(movie.described(*described), reviewed, params.confidence)
        tracks = tracks_in_clips(movie.clips, TRACKS.read(data, movie.name), boxes)
        tracks, refusals = label_tracks(tracks, labels, reviewed.parts), reviewed.refused.assign(movie=movie.name)
        own = *described, labels, reviewed.parts, refusals, tracks, link(movie.mentions, tracks), reviewed.unmatched
        for table, rows in zip(TABLES, own, strict=True):
            found[table.name].append(rows)
        counts.append(reviewed.counts)
    cache.prune()

    whole = {table.name: stack(found[table.name], table.empty()) for table in TABLES}
    for table in TABLES:
        table.write(data, whole[table.name])
    labels, links, unmatched = (whole[table.name] for table in (LABELS, LINKS, UNMATCHED_FACES))
    named, checked = labels[~labels["label"].isin([UNKNOWN, WRONG])], labels[labels["origin"] == "review"]
    stage.metrics(
        named=len(named),
        unknown=(labels["label"] == UNKNOWN).sum(),
        wrong=(labels["label"] == WRONG).sum(),
        characters=len(named.drop_duplicates(["movie", "label"])),
        linked_mentions=len(links.drop_duplicates(MENTION)),
        unmatched=len(unmatched),
        **review_metrics(counts),
        **quality(checked) if len(checked) else {},
    )
    if not len(labels):
        stage.note("No face was labelled: none was found.")
    elif not len(named):
        stage.note("No face was named: the captions do not tell who is who. Add portraits, or run `mvad-names review`.")
    if len(unmatched):
        stage.note(f"{len(unmatched)} review decisions match no face now; see data/{UNMATCHED_FACES.name}.parquet.")


if __name__ == "__main__":
    run(main)
