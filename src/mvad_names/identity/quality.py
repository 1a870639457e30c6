"""How good the automatic labels and the clusters are, on the faces that people have reviewed."""

import pandas as pd

from mvad_names.tables.naming import UNKNOWN, WRONG


def quality(faces: pd.DataFrame) -> dict[str, float]:
    """`faces` have their `movie`, `cluster`, reviewed `label`, and the `automatic` one that no decision bore on.

    Clusters are scored by pairs of characters' faces, since two faces that are `unknown` may be one person or two.
    A figure is left out where it has nothing to count.
    """
    named, proposed = (~faces[column].isin([UNKNOWN, WRONG]) for column in ("label", "automatic"))
    agree = faces["label"] == faces["automatic"]

    def pairs(*keys: str) -> int:
        sizes = faces[named].groupby(["movie", *keys]).size()
        return int((sizes * (sizes - 1)).sum())

    shares = {
        "label_precision": ((agree & named).sum(), proposed.sum()),
        "label_recall": ((agree & named).sum(), named.sum()),
        "cluster_precision": (pairs("cluster", "label"), pairs("cluster")),
        "cluster_recall": (pairs("cluster", "label"), pairs("label")),
        "false_faces": ((faces["label"] == WRONG).sum(), len(faces)),
    }
    return {name: part / whole for name, (part, whole) in shares.items() if whole}
