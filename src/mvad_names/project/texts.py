"""The vectors of a movie's texts, kept in the project's cache: an edited caption costs only its own phrases."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.cache import Cache, pack
from mvad_names.code import fingerprint
from mvad_names.files import digest
from mvad_names.models import siglip
from mvad_names.models.threads import one_thread
from mvad_names.progress import progress
from mvad_names.tables.table import matrix

SAVE_EVERY = 300  # texts: an interrupted run loses half a minute at most


def cached_vectors(cache: Cache, movie: str, texts: Sequence[str]) -> NDArray[np.float32]:
    key = digest([fingerprint(Path(siglip.__file__)), movie])
    kept = cache.get(key)
    vectors = dict(kept["rows"].to_numpy().tolist()) if kept else {}
    if new := sorted({*texts} - vectors.keys()):
        for count, text in enumerate(progress(f"Phrases of {movie}", new), 1):
            # One at a time, so that a text's vector does not depend on the others even in its last digit.
            with one_thread():
                vectors[text] = siglip.embed_texts([text])[0]
            if count % SAVE_EVERY == 0 or count == len(new):
                cache.put(key, pack({"rows": pd.DataFrame(vectors.items(), columns=["text", "vector"])}))
    return matrix(pd.Series([vectors[text] for text in texts]))
