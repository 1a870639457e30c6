"""Pack the annotations into one self-describing folder, with no pixels, embeddings, reviewers' names or local paths."""

import shutil

from mvad_names.params.model import Params
from mvad_names.project.release import provenance, release_movies
from mvad_names.project.stage import Stage, run
from mvad_names.release.pack import pack
from mvad_names.tables.naming import PREDICTIONS


def main(stage: Stage) -> None:
    about = provenance(stage.data, stage.params(Params))
    shutil.rmtree(stage.out, ignore_errors=True)
    rows = pack(stage.out, release_movies(stage.data), about, PREDICTIONS.read(stage.data))
    stage.metrics(**rows, skipped_files=about.skipped.files)


if __name__ == "__main__":
    run(main)
