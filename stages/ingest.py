"""Scan the source, the review decisions, the code and the weights: all that DVC cannot watch.

This runs on every `dvc repro`. It writes small separate files, so that each later stage goes stale only for its own.
"""

from mvad_names.files import write_json
from mvad_names.params.model import Params
from mvad_names.project.decisions import snapshot
from mvad_names.project.demo import ensure_demo
from mvad_names.project.fingerprints import require_weights, weights_hash, write_fingerprints
from mvad_names.project.inputs import read_inputs
from mvad_names.project.stage import Stage, run
from mvad_names.project.template import check_pin, keep_source_out_of_git
from mvad_names.tables.captions import CAPTION_FILES, CAPTIONS, CAST, CLIPS, DIALOGUE, KINDS
from mvad_names.tables.source import GIVEN_BOXES, PINS, PORTRAITS, VIDEOS


def main(stage: Stage) -> None:
    project = stage.project
    check_pin(project)
    params = stage.params(Params)
    require_weights(project, params.train)  # `models` reports the vision weights
    if project.on_demo:
        ensure_demo(project)

    inputs = read_inputs(project)
    inputs.refuse_if_unusable()
    keep_source_out_of_git(project)
    VIDEOS.write(stage.data, inputs.videos)
    PORTRAITS.write(stage.data, inputs.portraits)
    PINS.write(stage.data, inputs.pins)
    CLIPS.write(stage.data, inputs.captions.clips)
    CAPTIONS.write(stage.data, inputs.captions.captions)
    DIALOGUE.write(stage.data, inputs.captions.dialogue)
    KINDS.write(stage.data, inputs.captions.kinds)
    CAST.write(stage.data, inputs.captions.cast)
    CAPTION_FILES.write(stage.data, inputs.captions.files)
    with GIVEN_BOXES.writer(stage.data) as writer:
        for movie, boxes in inputs.given_tracks():
            writer.add(movie, boxes)
    decisions = snapshot(project.review, stage.data, inputs.videos)

    scripts = [script for pattern in ("*.py", "paper/*.py") for script in (project.root / "stages").glob(pattern)]
    write_fingerprints(project, [script for script in scripts if script.stem != "ingest"], stage.out / "code")
    for section in (params.embed, params.actions, params.train):
        watched = {"sha256": weights_hash(project, section), "demo": project.on_demo}
        write_json(stage.out / "weights" / f"{section.key}.json", watched)

    stage.skip(inputs.skipped)
    stage.metrics(
        movies=inputs.movies,
        videos=len(inputs.videos),
        hours=inputs.videos["duration"].sum() / 3600,
        captions=len(inputs.captions.captions),
        **decisions,
    )


if __name__ == "__main__":
    run(main)
