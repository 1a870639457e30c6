"""How many actions it takes to get every SOMEONE of the television clips right.

    python benchmarks/review_captions.py PROJECT ../shared/data/tv

The project was run on those clips, with one style of `descriptions.csv` as `accept.py meaning` writes it. Its decisions
are left alone. A person whom `faces.csv` gives no character is to stay SOMEONE.

One reviewer minds the names alone, and never corrects a box. The other also corrects each box that is on the wrong
person. A key or a click is an action, and a choice in the picker is one more. Both take a page of sure
names whenever it has two or more.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pandas as pd

from mvad_names.boxes import FACE, iou
from mvad_names.decisions.log import Log
from mvad_names.project.layout import Project
from mvad_names.review.session import MentionAnswer, Session
from mvad_names.review.view import View
from mvad_names.tables.tracks import BOXES

TAG = re.compile(r"SOMEONE<(\w)>")
SAME_FACE_IOU = 0.4


class Truth:
    """A person is a clip and a letter."""

    def __init__(self, labels: Path, boxes: pd.DataFrame) -> None:
        faces, described = (pd.read_csv(labels / f"{name}.csv") for name in ("faces", "descriptions"))
        faces["video"] = faces["file"].str.removesuffix(".mp4")
        self.characters = faces.groupby(["video", "person"])["character"].first().dropna().to_dict()
        pairs = boxes.merge(faces, on=["video", "frame"], suffixes=("", "_true"), validate="many_to_many")
        hits = pairs[iou(pairs[FACE].to_numpy(), pairs[[f"{side}_true" for side in FACE]].to_numpy()) > SAME_FACE_IOU]
        most = hits.value_counts(["trajectory", "video", "person"]).reset_index().drop_duplicates("trajectory")
        self.shown = {row.trajectory: (row.video, row.person) for row in most.itertuples()}
        self.meant = {
            (TAG.sub("SOMEONE", text), len(TAG.sub("SOMEONE", text[: tag.start()]))): (Path(file).stem, tag[1])
            for file, text in zip(described["file"], described["caption"], strict=True)
            for tag in TAG.finditer(text)
        }

    def person(self, question: dict) -> tuple[str, str]:
        return self.meant[question["text"], question["start"]]

    def name(self, question: dict) -> str:
        return self.characters.get(self.person(question), "unknown")


def simulate(project: Project, truth: Truth, minds_boxes: bool) -> dict[str, float]:
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, closing(Session(project, Log(Path(folder)))) as app:
        (movie,) = app.overview()["movies"]
        state = app.state(movie, None)
        view = View(reviewer="simulated", movie=movie, token=state.movie.token, queue="someone")
        someones = len(state.someones)

        def on_person(face: int | None, question: dict) -> bool:
            return face is not None and truth.shown.get(state.movie.ids[face]) == truth.person(question)

        def answer_one(question: dict) -> MentionAnswer:
            name, said = truth.name(question), question | {"character": truth.name(question)}
            counts["actions"] += 1
            counts["accepted"] += name == question["label"]
            if not minds_boxes or name == "unknown" or on_person(question["face"], question):
                return MentionAnswer(**said)
            own = [face for face in state.faces_in(question["clip"]) if on_person(face, question)]
            named = [face for face in own if state.identities.labels[state.identities.chances[face].argmax()] == name]
            counts["actions"] += not named  # the picker after a click, or a digit after X
            return MentionAnswer(**said | {"face": next(iter(named + own), None), "pointed": True})

        while len(state.someones):
            page = app.board(view.model_copy(update={"order": "sure"})).get("page", [])
            if len(page) > 1:
                right = [
                    truth.name(one) == one["label"] and (on_person(one["face"], one) or not minds_boxes) for one in page
                ]
                meanings = (
                    {"character" if good else "refused": one["label"]} for one, good in zip(page, right, strict=True)
                )
                app.answer(view, [MentionAnswer(**one | meaning) for one, meaning in zip(page, meanings, strict=True)])
                counts.update(actions=1 + right.count(False), accepted_by_page=sum(right))
            else:
                app.answer(view, [answer_one(app.board(view)["question"])])

        reviewed = state.people.mentions.query("origin == 'review'").fillna({"character": "unknown"})
        rows = reviewed.merge(state.movie.captions, on=["movie", "clip", "caption"], validate="many_to_one")
        true = {face: truth.characters.get(truth.shown.get(state.movie.ids[face])) for face in state.verdicts}
        return {
            "someones": someones,
            "right": sum(truth.name(row) == row["character"] for row in rows.to_dict("records")),
            "actions_each": round(counts["actions"] / someones, 2),
            **counts,
            "faces_named": len(true),
            "faces_misnamed": sum(name != state.verdicts[face].label for face, name in true.items()),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("labels", type=Path)
    options = parser.parse_args()
    project = Project(options.project.resolve())
    truth = Truth(options.labels, BOXES.read(project.data))
    print(json.dumps({"names": simulate(project, truth, False), "names_and_boxes": simulate(project, truth, True)}))


if __name__ == "__main__":
    main()
