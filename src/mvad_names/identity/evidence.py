"""All that is known of one movie's faces, as arrays that are quick to weigh again after each answer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.faces.strangers import sharing_a_frame
from mvad_names.tables.naming import PHRASE_SCORES
from mvad_names.tables.table import matrix

LEAST_SCORE = -10.0
"""Nats. However ill a phrase suits a face, the face stays in its clip."""
UNSEEN_PRONOUNS, CAST_PRONOUN = 0.3, 20
"""In mentions: each pronoun counts as said of everyone so often, as the parser may err, and the cast's so often."""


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
    portrait_name: NDArray[np.object_]
    portraits: NDArray[np.float32]
    person: NDArray[np.float64]
    """(T,): the chance that the face is a person's, and not a logo or a picture."""
    cast_pronouns: pd.Series
    """`he` or `she`, by character."""
    speaker_name: NDArray[np.object_]
    speaker_prominence: sparse.csr_array
    """(lines of dialogue, T)."""
    she: NDArray[np.float64]
    """(T,): as in `PRONOUN_SCORES`; 0 until the faces are `described`."""

    phrase_scores: pd.DataFrame = field(default_factory=PHRASE_SCORES.empty)

    mention_name: NDArray[np.object_] = field(default_factory=lambda: np.zeros(0, object))
    """Each character that a clip mentions, once, and then the speaker of each line."""
    attention: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    """(mentions, T): each face's prominence in the clip, times how well the mention's phrase suits it."""
    pronouns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The `character` and `pronoun` of each mention that has both."""

    def described(self, phrase_scores: pd.DataFrame, pronoun_scores: pd.DataFrame) -> Self:
        """With what the image and text model says. The mentions must then be `told` again."""
        she = pronoun_scores.set_index("trajectory")["she"].reindex(self.trajectories, fill_value=0)
        return replace(self, phrase_scores=phrase_scores, she=she.to_numpy(float))

    def told(self, mentions: pd.DataFrame) -> Self:
        """The same faces, with these mentions as the only ones known."""
        keys = ["clip", "caption", "start"]
        named = mentions.loc[mentions["character"].notna(), [*keys, "character", "pronoun"]]
        shown = named.assign(place=self.clips.get_indexer(pd.Index(named["clip"])))
        shown = shown[shown["place"] >= 0].drop_duplicates(["place", "character"])
        seen = self.prominence[shown["place"].to_numpy()]
        scored = shown[keys].assign(row=np.arange(len(shown))).merge(self.phrase_scores, on=keys, validate="1:m")
        at = scored["row"].to_numpy(), self.trajectories.get_indexer(pd.Index(scored["trajectory"]))
        gain = sparse.csr_array((np.expm1(scored["score"].to_numpy(float).clip(min=LEAST_SCORE)), at), seen.shape)
        return replace(
            self,
            mention_name=np.append(shown["character"].to_numpy(object), self.speaker_name),
            attention=sparse.vstack([seen + seen * gain, self.speaker_prominence], format="csr"),
            pronouns=named[["character", "pronoun"]].dropna(),
        )

    def called_she(self, characters: pd.Index) -> NDArray[np.float64]:
        """The chance that a caption's pronoun for each character is `she`, from the cast and the known mentions."""
        counts = np.full((2, len(characters)), UNSEEN_PRONOUNS)
        said = self.pronouns.set_index("character")["pronoun"]
        for pronouns, count in ((said, 1), (self.cast_pronouns, CAST_PRONOUN)):
            place = characters.get_indexer(pronouns.index)
            np.add.at(counts, ((pronouns == "she").to_numpy(np.intp)[place >= 0], place[place >= 0]), count)
        return counts[1] / counts.sum(axis=0)


def gather(
    trajectories: pd.DataFrame,
    clusters: pd.DataFrame,
    embeddings: pd.DataFrame,
    cut: float,
    presence: pd.DataFrame,
    portraits: pd.DataFrame,
    characters: pd.DataFrame,
    speaking: pd.DataFrame,
) -> Evidence:
    """From one movie's tables, in the order of `trajectories`. It has yet to be `told` the mentions.

    `portraits` are its `PORTRAIT_EMBEDDINGS`. `speaking` is the `presence` in each line of dialogue, with the line's
    `character`.
    """
    ids = pd.Index(trajectories["trajectory"])
    # A trajectory whose file failed in `embed` has no cluster: it stands alone and looks like nobody.
    clustered = clusters.set_index("trajectory").reindex(ids, columns=["cluster", "person"])
    cluster, names = pd.factorize(clustered["cluster"].fillna(ids.to_series()), sort=True)
    vectors, row = matrix(embeddings["embedding"]), ids.get_indexer(pd.Index(embeddings["trajectory"]))
    placed = np.zeros((len(ids), vectors.shape[1]), np.float32)
    placed[row[row >= 0]] = vectors[row >= 0]

    one, other = sharing_a_frame(trajectories).T
    together = sparse.csr_array((np.ones(len(one)), (one, other)), shape=(len(ids), len(ids)))
    return Evidence(
        trajectories=ids,
        clusters=pd.Index(names, name="cluster"),
        clips=pd.Index(presence["clip"].unique()),
        cluster=cluster,
        embeddings=placed,
        cut=cut,
        prominence=_prominence(presence, ids),
        together=together + together.T,
        portrait_name=portraits["character"].to_numpy(object),
        portraits=matrix(portraits["embedding"]),
        person=clustered["person"].to_numpy(float, na_value=1),
        cast_pronouns=characters.set_index("character")["pronoun"].dropna(),
        speaker_name=speaking.drop_duplicates("clip")["character"].to_numpy(object),
        speaker_prominence=_prominence(speaking, ids),
        she=np.zeros(len(ids)),
    )


def _prominence(presence: pd.DataFrame, trajectories: pd.Index) -> sparse.csr_array:
    """(clips, T), with the clips in the order in which they first come."""
    clip, clips = pd.factorize(presence["clip"])
    at = clip, trajectories.get_indexer(pd.Index(presence["trajectory"]))
    return sparse.csr_array((presence["prominence"].to_numpy(float), at), shape=(len(clips), len(trajectories)))
