"""Fine-tune MDETR on the training boxes, once for each seed."""

from mvad_names.entities.events import TRAINING, annotated_sizes
from mvad_names.entities.grounder.checkpoints import starting_model
from mvad_names.entities.grounder.finetune import examples_of, finetune
from mvad_names.entities.inputs.stills import Stills
from mvad_names.entities.training import as_arrays, trainable
from mvad_names.models.trained import save_arrays
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import STILLS, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.project.trained import checkpoint_folder
from mvad_names.tables.entities import DATASET, EVENT_VIDEOS


def main(stage: Stage) -> None:
    params, stills = stage.params(EntitiesParams), Stills(stage.data / STILLS)
    sizes, frames = params.sizes.grounder, annotated_sizes(EVENT_VIDEOS.read(stage.data))
    dataset = read_events(DATASET, stage.data)
    events = [event for event in dataset if event.split == TRAINING and event in stills]
    examples = [example for event in events for example in examples_of(event, frames[event.video])]
    stage.metrics(frames=len(examples), boxes=sum(len(example.boxes) for example in examples))
    if not dataset:
        return  # ingest has said so
    if not examples or not sizes.seeds:
        stage.note("No grounder is fine-tuned: there is no training box, or `seeds` is 0.")
        return
    folder = checkpoint_folder(stage.project, stage.name, params)
    for seed in range(params.seed, params.seed + sizes.seeds):
        model, name = starting_model(sizes, stage.weights(sizes), seed), f"seed-{seed}.safetensors"
        finetune(model, examples, stills.read, sizes, seed, folder / name)
        save_arrays(stage.out / name, as_arrays(trainable(model)))


if __name__ == "__main__":
    run(main)
