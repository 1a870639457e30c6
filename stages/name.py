"""Fill in each bare SOMEONE, and write the captions back in the files that they came in."""

from mvad_names.captions.write import write_back
from mvad_names.naming.decision.fill import fill_captions, name_mentions, named_in_review
from mvad_names.naming.decision.weights import read_weights
from mvad_names.naming.movies import by_movie, read_movies, stack
from mvad_names.params.naming import NameParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CAPTIONS, MENTIONS
from mvad_names.tables.naming import FITS, NAMED_CAPTIONS, NAMES


def main(stage: Stage) -> None:
    params, data = stage.params(NameParams), stage.data
    fits_of, weights = by_movie(FITS.read(data)), read_weights(data)
    parts = [
        name_mentions(movie, movie.mentions, fits_of(movie.name), weights, params.confidence)
        for movie in read_movies(data, labelled=True)
        if movie.mentions["character"].isna().any()
    ]
    names = stack(parts, NAMES.empty().assign(end=0))
    sure = names[names["written"]]
    NAMES.write(data, names)
    captions = CAPTIONS.read(data)
    written = stack([sure, named_in_review(MENTIONS.read(data), captions)], sure)
    NAMED_CAPTIONS.write(data, fill_captions(captions, written))
    write_back(data, written, stage.out / "files")

    stage.metrics(someones=len(names), filled=len(sure))
    if left := len(names) - len(sure):
        stage.note(f"{left} of {len(names)} SOMEONEs stay so: no name reached `name.confidence`, {params.confidence}.")


if __name__ == "__main__":
    run(main)
