import numpy as np
import pandas as pd
import pytest

from mvad_names.faces.living import PEOPLE, PHRASE_VECTORS, THINGS, person_chances
from mvad_names.models.siglip import embed_texts

PHRASES = dict(zip(PEOPLE + THINGS, np.load(PHRASE_VECTORS).astype(np.float32), strict=True))


def faces(count, looks="a photo of a person", change=0.1, score=0.995, cluster="a"):
    """SigLIP's pictures lie at a cosine of about 0.15 from their sentences."""
    row = {"body": 0.15 * PHRASES[looks], "change": change, "score": score, "cluster": cluster}
    return pd.DataFrame([row] * count)


def is_person(*parts):
    return (person_chances(pd.concat(parts)) > 0.5).tolist()


def test_a_still_poster_is_no_person_but_someone_who_holds_still_or_shows_once_is():
    poster = faces(1, "a poster", change=0.001, cluster="b")
    assert is_person(faces(8), faces(1, change=0.002), faces(1, change=np.nan), poster) == [True] * 10 + [False]


def test_a_photograph_that_looks_like_a_person_is_told_by_never_changing():
    assert is_person(faces(8), faces(3, change=0.0005, cluster="b")) == [True] * 8 + [False] * 3


def test_a_cartoon_of_still_faces_keeps_its_people():
    assert all(is_person(faces(5, "a cartoon", change=0.0)))


@pytest.mark.slow
def test_the_stored_vectors_are_those_of_the_phrases():
    assert np.vecdot(embed_texts(list(PHRASES)), list(PHRASES.values())) == pytest.approx(1, abs=0.01)  # 8 bits
