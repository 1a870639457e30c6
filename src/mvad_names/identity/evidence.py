"""All that is known of one movie's faces, as arrays that are quick to weigh again after each answer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.faces.strangers import sharing_a_frame
from mvad_names.tables.table import matrix


@dataclass(frozen=True)
class Answers:
    """What reviewers said of trajectories."""

    decided: Mapping[str, str] = field(default_factory=dict)
    """The label that each one has."""
    refused: Collection[tuple[str, str]] = ()
    """Pairs of a trajectory and a label that it has not."""

    @classmethod
    def of(cls, decided: pd.DataFrame, refused: pd.DataFrame) -> Self:
        """From two tables of `trajectory` and `label`."""
        labels, refusals = (zip(rows["trajectory"], rows["label"], strict=True) for rows in (decided, refused))
        return cls(dict(labels), set(refusals))


@dataclass(frozen=True)
class Evidence:
    """T trajectories in K clusters, and the clips that show them."""

    trajectories: pd.Index
    clusters: pd.Index
    clips: pd.Index
    cluster: NDArray[np.intp]
    """(T,): each trajectory's place in `clusters`."""
    embeddings: NDArray[np.float32]
    """(T, width)."""
    cut: float
    """The cosine distance at which clustering stopped: the scale of "looks alike"."""
    prominence: sparse.csr_array
    """(clips, T)."""
    together: sparse.csr_array
    """(T, T): 1 where two trajectories share a frame."""
    mention_clip: NDArray[np.intp]
    mention_name: NDArray[np.object_]
    """With `mention_clip`: each character that a clip mentions, once."""
    portrait_name: NDArray[np.object_]
    portraits: NDArray[np.float32]

    def told(self, mentions: pd.DataFrame) -> Self:
        """The same faces, with these mentions as the only ones known."""
        named = mentions.loc[mentions["character"].notna(), ["clip", "character"]].drop_duplicates()
        clip = self.clips.get_indexer(pd.Index(named["clip"]))
        return replace(self, mention_clip=clip[clip >= 0], mention_name=named["character"].to_numpy(object)[clip >= 0])


def gather(
    trajectories: pd.DataFrame,
    clusters: pd.DataFrame,
    embeddings: pd.DataFrame,
    cut: float,
    presence: pd.DataFrame,
    mentions: pd.DataFrame,
    portraits: pd.DataFrame,
) -> Evidence:
    """From one movie's tables, `portraits` being its `PORTRAIT_EMBEDDINGS`. The order is that of `trajectories`."""
    ids = pd.Index(trajectories["trajectory"])
    # A trajectory whose file failed in `embed` has no cluster: it stands alone and looks like nobody.
    cluster_of = clusters.set_index("trajectory")["cluster"].reindex(ids).fillna(ids.to_series())
    cluster, names = pd.factorize(cluster_of, sort=True)
    vectors, row = matrix(embeddings["embedding"]), ids.get_indexer(pd.Index(embeddings["trajectory"]))
    placed = np.zeros((len(ids), vectors.shape[1]), np.float32)
    placed[row[row >= 0]] = vectors[row >= 0]

    clip, clips = pd.factorize(presence["clip"])
    seen = (presence["prominence"].to_numpy(float), (clip, ids.get_indexer(pd.Index(presence["trajectory"]))))
    one, other = sharing_a_frame(trajectories).T
    together = sparse.csr_array((np.ones(len(one)), (one, other)), shape=(len(ids), len(ids)))
    return Evidence(
        trajectories=ids,
        clusters=pd.Index(names, name="cluster"),
        clips=pd.Index(clips),
        cluster=cluster,
        embeddings=placed,
        cut=cut,
        prominence=sparse.csr_array(seen, shape=(len(clips), len(ids))),
        together=together + together.T,
        mention_clip=np.zeros(0, np.intp),
        mention_name=np.zeros(0, object),
        portrait_name=portraits["character"].to_numpy(object),
        portraits=matrix(portraits["embedding"]),
    ).told(mentions)
