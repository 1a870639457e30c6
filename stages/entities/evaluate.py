"""Fuse the grounders' boxes, score both sub-tasks, and pack the submission."""

from mvad_names.entities.evaluation.results import Results
from mvad_names.entities.evaluation.submission import results, submission_members
from mvad_names.entities.events import PRETRAINING, annotated_sizes
from mvad_names.entities.grounder.predict import Grounders
from mvad_names.entities.grounder.requests import submitted_splits
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.archive import write_archive
from mvad_names.project.entities import GROUNDERS, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.release.sheets import sheet
from mvad_names.tables.entities import CANDIDATES, DATASET, EVENT_VIDEOS, FEATURE_FILES


def main(stage: Stage) -> None:
    params, events = stage.params(EntitiesParams), read_events(DATASET, stage.data)
    sizes = params.sizes.grounder
    grounders = Grounders(sizes, stage.weights(sizes), stage.data / GROUNDERS)
    frames = annotated_sizes(EVENT_VIDEOS.read(stage.data))
    found = Results(events, CANDIDATES.read(stage.data), frames, grounders.seeds, grounders.best)

    true, generated = (
        results(events, found.predictions(found.system(sentence), split))
        for sentence, split in submitted_splits(events).items()
    )
    pretrained = [
        "an official MDETR checkpoint" if sizes.checkpoint else "DETR trained on COCO and RoBERTa",
        "precomputed video features" if len(FEATURE_FILES.read(stage.data)) else "DINOv2 features",
        f"{len({event.movie for event in events if event.split == PRETRAINING})} further caption sets",
    ]
    write_archive(stage.out / "submission.zip", submission_members(true, generated, f"Uses {', '.join(pretrained)}."))

    stage.metrics(scored_events=len(found.scored))
    if not events:
        return  # ingest has said that there is no dataset
    if not found.scored:
        stage.note("No validation event has a box, so there are no tables.")
        return
    if not sizes.checkpoint:
        stage.note("No checkpoint is set, so the rows MDETR show a model whose heads have never been trained.")
    (stage.out / "classes.csv").write_text(sheet(found.by_class().round(4)), "utf-8")
    for name, table in (("table_1", found.table_1()), ("table_2", found.table_2())):
        table.to_csv(stage.out / f"{name}.csv", index=False, float_format="%.4f")
        rows = table.set_index("method").filter(regex="accuracy|_all")
        print(rows.to_string(float_format="%.3f", index_names=False), end="\n\n")
        headline = rows.iloc[:, -1]
        stage.metrics(**{str(headline.name): headline.to_dict()})


if __name__ == "__main__":
    run(main)
