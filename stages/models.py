"""Obtain the vision weights and record their hashes, so that a missing one stops the run before any long stage."""

from mvad_names.faces.embedders import face_weights
from mvad_names.models.obtain import action_weights, detector_weights, person_weights
from mvad_names.params.actions import ActionsParams
from mvad_names.params.faces import EmbedParams
from mvad_names.project.stage import Stage, run


def main(stage: Stage) -> None:
    embed, actions = stage.params(EmbedParams), stage.params(ActionsParams)
    found = {
        "detector": detector_weights(),
        "face": face_weights(embed.weights, stage.weights(embed), stage.project.on_demo),
        "person": person_weights(),
        "actions": action_weights(stage.weights(actions), actions.encoder),
    }
    for role, weights in found.items():
        weights.write(stage.out / f"{role}.json")
    stand_in = found["face"].kind == "stand-in"
    if stand_in:
        why = "as `embed.weights` asks" if embed.weights == "stand-in" else "as FaceNet could not be downloaded"
        stage.note(f"Faces are described by a stand-in (DINOv2), {why}. It tells drawn faces apart, but not real ones.")
    stage.metrics(stand_in=int(stand_in))


if __name__ == "__main__":
    run(main)
