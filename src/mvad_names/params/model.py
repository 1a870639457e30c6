"""The whole of `params.yaml`. `ingest` checks it, so that a mistake is named before any work starts."""

from pydantic import Field

from mvad_names.params.actions import ActionsParams
from mvad_names.params.captions import IngestParams, MentionsParams, SplitParams
from mvad_names.params.faces import ClusterParams, EmbedParams
from mvad_names.params.naming import AnnotateParams, EvaluateParams, NameParams, TrainParams
from mvad_names.params.release import ReleaseParams
from mvad_names.params.section import Section
from mvad_names.params.tracks import FramesParams, TrackParams


class Params(Section):
    source: str = Field(min_length=1)
    ingest: IngestParams
    frames: FramesParams
    track: TrackParams
    embed: EmbedParams
    cluster: ClusterParams
    mentions: MentionsParams
    split: SplitParams
    annotate: AnnotateParams
    actions: ActionsParams
    train: TrainParams
    evaluate: EvaluateParams
    name: NameParams
    release: ReleaseParams
