"""Fill in each bare SOMEONE, and write the captions back in the files that they came in."""

from mvad_names.naming.fill import fill_captions, name_mentions
from mvad_names.params.naming import NameParams
from mvad_names.project.movies import read_coefficients, read_trained_movies
from mvad_names.project.named_files import write_named_files
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CAPTIONS
from mvad_names.tables.naming import NAMED_CAPTIONS, NAMES
from mvad_names.tables.review import REWRITES
from mvad_names.tables.rows import stack


def main(stage: Stage) -> None:
    params, data = stage.params(NameParams), stage.data
    coefficients = read_coefficients(data)
    parts = [
        name_mentions(movie, coefficients, params.confidence)
        for movie in read_trained_movies(data)
        if movie.mentions["character"].isna().any()
    ]
    names = stack(parts, NAMES.empty().assign(end=0))
    sure = names[names["written"]]
    NAMES.write(data, names)
    written = stack([sure, REWRITES.read(data)], sure)
    NAMED_CAPTIONS.write(data, fill_captions(CAPTIONS.read(data), written))
    write_named_files(data, written, stage.out / "files")

    stage.metrics(someones=len(names), filled=len(sure))
    if left := len(names) - len(sure):
        stage.note(
            f"{left} of {len(names)} SOMEONEs stay so: "
            f"no face in view has a name that reached `name.confidence`, {params.confidence}."
        )


if __name__ == "__main__":
    run(main)
