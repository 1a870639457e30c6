import numpy as np
import pandas as pd
import pytest

from mvad_names.errors import one_line_errors
from mvad_names.tables.faces import EMBEDDINGS
from mvad_names.tables.table import matrix


def test_movies_with_awkward_names_keep_shards_of_their_own(tmp_path):
    movies = ["_hidden", "Amélie", "AMÉLIE", "千と千尋", "a/b", "NA", "007"]
    rows = pd.DataFrame({"movie": movies, "trajectory": movies, "embedding": list(np.eye(7, dtype=np.float32))})
    EMBEDDINGS.write(tmp_path, rows)
    assert sorted(pd.read_parquet(tmp_path / "embed/embeddings.parquet")["movie"]) == sorted(movies)
    for number, movie in enumerate(movies):
        assert matrix(EMBEDDINGS.read(tmp_path, movie)["embedding"]).argmax(axis=1).tolist() == [number]
    assert EMBEDDINGS.read(tmp_path, "absent").empty


def test_a_command_names_a_table_that_a_failed_run_left_missing(tmp_path):
    with pytest.raises(SystemExit, match=r"embeddings\.parquet is missing\. Run `dvc repro`"), one_line_errors():
        EMBEDDINGS.read(tmp_path, "movie")


def test_an_empty_table_opens_with_its_columns(tmp_path):
    EMBEDDINGS.write(tmp_path, pd.DataFrame())
    assert list(pd.read_parquet(tmp_path / "embed/embeddings.parquet")) == ["movie", "trajectory", "embedding"]


def test_a_movie_that_comes_back_does_not_overwrite_its_shard(tmp_path):
    row = pd.DataFrame({"trajectory": ["t"], "embedding": [[1.0]]})
    with pytest.raises(ValueError, match="in a row"), EMBEDDINGS.writer(tmp_path) as writer:
        for movie in "aba":
            writer.add(movie, row)
