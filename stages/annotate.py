"""Label each trajectory, from review or else from the captions and portraits, and link mentions to tracks."""

from mvad_names.decisions.faces import orphans, review_metrics, reviewed_labels
from mvad_names.decisions.match import BOX_COLUMNS
from mvad_names.identity.evidence import Answers
from mvad_names.identity.labels import label_trajectories
from mvad_names.naming.movies import MENTION
from mvad_names.naming.tracks import label_tracks, link, tracks_in_clips
from mvad_names.params.naming import AnnotateParams
from mvad_names.project.movies import read_movies
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import CLIP_TRACKS, LABELS, LINKS, PARTS, REFUSALS, UNKNOWN, WRONG
from mvad_names.tables.review import FACE_DECISIONS, UNMATCHED_FACES
from mvad_names.tables.rows import stack
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, TRACKS


def main(stage: Stage) -> None:
    params, data = stage.params(AnnotateParams), stage.data
    decisions, videos = FACE_DECISIONS.read(data), VIDEOS.read(data)
    tables = LABELS, PARTS, REFUSALS, CLIP_TRACKS, LINKS, UNMATCHED_FACES
    found, counts = [], []
    for movie in read_movies(data):
        boxes = BOXES.read(data, movie.name, BOX_COLUMNS)
        reviewed = reviewed_labels(movie.name, decisions, videos, boxes, params.reviewers)
        refusals = reviewed.refused.assign(movie=movie.name)
        answers = Answers.of(reviewed.labels, refusals)
        labels = label_trajectories(movie.evidence, answers, params.confidence).assign(movie=movie.name)
        training = label_trajectories(movie.evidence.told(movie.training_mentions), answers, params.confidence)
        reviewers = reviewed.labels.set_index("trajectory")["reviewers"].reindex(labels["trajectory"], fill_value=0)
        labels = labels.assign(train_label=training["label"], reviewers=reviewers.to_numpy(int))
        tracks = label_tracks(
            tracks_in_clips(movie.clips, TRACKS.read(data, movie.name), boxes), labels, reviewed.parts
        )
        found.append((labels, reviewed.parts, refusals, tracks, link(movie.mentions, tracks), reviewed.unmatched))
        counts.append(reviewed.counts)

    labels, parts, refusals, tracks, links, unmatched = (
        stack([rows[index] for rows in found], table.empty()) for index, table in enumerate(tables)
    )
    unmatched = stack([unmatched, orphans(decisions, videos)], unmatched)
    for table, rows in zip(tables, (labels, parts, refusals, tracks, links, unmatched), strict=True):
        table.write(data, rows)

    named = labels[~labels["label"].isin([UNKNOWN, WRONG])]
    stage.metrics(
        named=len(named),
        unknown=(labels["label"] == UNKNOWN).sum(),
        wrong=(labels["label"] == WRONG).sum(),
        characters=len(named.drop_duplicates(["movie", "label"])),
        linked_mentions=len(links.drop_duplicates(MENTION)),
        unmatched=len(unmatched),
        **review_metrics(counts),
    )
    if not len(labels):
        stage.note("No face was labelled: none was found.")
    elif not len(named):
        stage.note("No face was named: the captions do not tell who is who. Add portraits, or run `mvad-names review`.")
    if len(unmatched):
        stage.note(f"{len(unmatched)} review decisions match no face now; see data/{UNMATCHED_FACES.name}.parquet.")


if __name__ == "__main__":
    run(main)
