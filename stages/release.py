"""Pack the annotations into one self-describing folder, with no pixels, embeddings, reviewers' names or local paths."""

from mvad_names.params.model import Params
from mvad_names.project.release import provenance, release_movies
from mvad_names.project.stage import Stage, run
from mvad_names.release.pack import pack


def main(stage: Stage) -> None:
    about = provenance(stage.data, stage.params(Params))
    rows = pack(stage.out, release_movies(stage.data), about)
    stage.metrics(**rows, skipped_files=about.skipped.files)


if __name__ == "__main__":
    run(main)
