"""After any sequence of decisions, undos and redos, three things agree: the running app, a new one, and a plain model.

The stages' tables are checked too, through the functions that they call.
"""

import random

import pytest

from mvad_names.decisions.faces import reviewed_labels
from mvad_names.decisions.log import Log
from mvad_names.project.decisions import snapshot
from mvad_names.project.layout import Project
from mvad_names.review.session import MentionAnswer, Session
from mvad_names.review.view import View
from mvad_names.tables.review import FACE_DECISIONS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES

NAMES = ["Ana", "ana", "Ben", "Cy"]
FACES, CLIPS = [0, 1, 24, 49], ["v02", "v03", "v30", "v31"]
STEPS = 25


def act(app, view, world, rng):
    """Make one decision, and return the world after it: faces' labels, refusals, and whom the clips mention."""
    labels, refused, mentioned = (part.copy() for part in world)
    cast, name, kind = [one["name"] for one in app.board(view)["cast"]], rng.choice(NAMES), rng.random()
    if kind < 0.4:
        face, other = rng.sample(FACES, 2)
        left_out = [other] * (other not in labels)
        app.label(view, [face], name, left_out)
        labels[face] = name
        refused |= {(one, name) for one in left_out}
    elif kind < 0.65 or not cast:
        clip = rng.choice(CLIPS[:2])
        mentioned[clip] = rng.choice([name, name, None])
        words = {"text": "SOMEONE waves at Cy.", "start": 0, "end": 7, "character": mentioned[clip] or "unknown"}
        app.foresee(view, [MentionAnswer(clip=rng.choice(CLIPS[:2]), caption=0, **words)])
        app.answer(view, [MentionAnswer(clip=clip, caption=0, **words)])
    else:
        old = rng.choice(cast)
        new = None if name == old else name
        app.recast(view, old, new)
        labels = {face: (new or "unknown") if label == old else label for face, label in labels.items()}
        refused = {(face, new if label == old else label) for face, label in refused if new or label != old}
        mentioned = {clip: new if character == old else character for clip, character in mentioned.items()}
    return labels, refused, mentioned


def seen(app):
    state = app.state("Film", None)
    labels = {face: verdict.label for face, verdict in state.verdicts.items()}
    refused = {(state.movie.number[trajectory], label) for trajectory, label in state.joined.answers.refused}
    named = state.people.mentions.dropna(subset="character").set_index("clip")["character"]
    return labels, refused, {clip: named.get(clip) for clip in CLIPS}


@pytest.mark.parametrize("seed", range(4))
def test_the_app_and_the_tables_follow_any_sequence_of_decisions_and_undos(made_up, rewrite, seed):
    rewrite(hidden=[2, 3])
    rng, data = random.Random(seed), made_up / "data"
    app = Session(Project(made_up), Log(data / "review"))
    view = View(reviewer="Rae", movie="Film", token=app.state("Film", None).movie.token, queue="named")
    done, undone = [({}, set(), dict(zip(CLIPS, [None, None, "Ben", "Ben"], strict=True)))], []
    for _ in range(STEPS):
        board, kind = app.board(view), rng.random()
        view.knows = board["knows"]
        assert (bool(board["undo"]), bool(board["redo"])) == (len(done) > 1, bool(undone))
        if kind < 0.25 and board["undo"]:
            app.undo(view, board["undo"]["id"])
            undone.append(done.pop())
        elif kind < 0.6 and board["redo"]:
            app.undo(view, board["redo"]["id"])
            done.append(undone.pop())
        else:
            done, undone = [*done, act(app, view, done[-1], rng)], []
        labels, refused, mentioned = done[-1]
        expected = labels, {(face, name) for face, name in refused if labels.get(face) != name}, mentioned
        assert seen(app) == expected

    snapshot(data / "review", data, VIDEOS.read(data))
    applied = reviewed_labels("Film", FACE_DECISIONS.read(data), VIDEOS.read(data), BOXES.read(data))
    for rows, pairs in ((applied.labels, labels.items()), (applied.refused, expected[1])):
        assert {*zip(rows["trajectory"], rows["label"], strict=True)} == {
            (f"Film/v{n:02d}/0", name) for n, name in pairs
        }
    restarted = Session(Project(made_up), Log(data / "review"))
    assert seen(restarted) == expected
    for shown in (view, view.model_copy(update={"queue": "someone"})):
        assert restarted.board(shown) == app.board(shown)
    assert app.board(view)["pending"] == 0
    for session in (app, restarted):
        session.close()
