"""Pack the annotations into one self-describing folder, with no pixels, embeddings, reviewers' names or local paths."""

from mvad_names.params.model import Params
from mvad_names.project.stage import Stage, run
from mvad_names.release.gather import gather
from mvad_names.release.pack import pack
from mvad_names.release.provenance import provenance


def main(stage: Stage) -> None:
    about = provenance(stage.data, stage.params(Params))
    rows = pack(stage.out, gather(stage.data), about)
    stage.metrics(**rows, skipped_files=about.skipped.files)


if __name__ == "__main__":
    run(main)
