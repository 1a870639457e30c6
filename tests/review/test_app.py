import errno
import json
import os
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import av
import httpx
import pytest

from mvad_names.decisions.log import Log
from mvad_names.tables.captions import CAPTIONS, CLIPS
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS
from mvad_names.tables.review import PEOPLE, as_found
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, CROPS, TRAJECTORIES

MENTIONS, CHARACTERS, *_ = map(as_found, PEOPLE)
ANA, BEN, STRAY, MORE_ANA, EXTRA = list(range(24)), list(range(24, 46)), 46, [47, 48], 49
WAVES = {"clip": "v00", "caption": 0, "text": "Ana waves at Cy."}


def saved(root):
    return [(face.video, face.label) for one in Log(root / "data/review").read() for face in one.faces]


def decode(path):
    """A video's codec, and each frame's brightness."""
    with av.open(path) as file:
        brightness = [float(frame.to_ndarray(format="rgb24").mean()) for frame in file.decode(video=0)]
        return file.streams.video[0].codec_context.name, brightness


def proposals(tab):
    """The label that is proposed for each open face."""
    asked = [tab.look(question=question["id"])["question"] for question in tab.look()["questions"]]
    return {face: question["label"] for question in asked for face in question["faces"]}


def test_the_largest_cluster_comes_first_with_its_name_and_its_captions(open_tab):
    question = open_tab().state["question"]
    assert (question["label"], sorted(question["faces"])) == ("Ana", ANA)
    assert {caption["text"] for caption in question["captions"]} == {"Ana waves at Cy."}


def test_the_least_typical_face_leads_the_grid(open_tab):
    tab = open_tab()
    tab.do("label", faces=[*BEN, STRAY], label="Ben")
    assert tab.look(queue="named")["question"]["faces"][0] == STRAY


def test_a_new_name_is_proposed_at_once_for_faces_that_look_alike(open_tab):
    tab = open_tab()
    state = tab.do("label", faces=ANA, label="Dr. Ana")
    assert "Dr. Ana" in [character["name"] for character in state["cast"]]
    proposed = proposals(tab)
    assert [proposed[face] for face in (STRAY, BEN[0], EXTRA)] == ["Dr. Ana", "Ben", "unknown"]


def test_two_clusters_given_one_name_are_merged(open_tab):
    tab = open_tab()
    tab.do("label", faces=ANA, label="Ana")
    tab.do("label", faces=MORE_ANA, label="Ana")
    assert [(one["label"], one["size"]) for one in tab.look(queue="named")["questions"]] == [("Ana", 26)]


def test_a_face_left_out_is_not_proposed_under_that_name_again_until_undo(open_tab, start_app):
    tab = open_tab()
    undo = tab.do("label", faces=ANA[1:], label="Ana", refused=[0])["undo"]
    tab.client = start_app()
    assert proposals(tab)[0] != "Ana"
    assert tab.do("undo", decision=undo["id"])["progress"]["reviewed"] == 0
    assert proposals(tab)[0] == "Ana"


def test_a_skipped_question_does_not_come_back_after_each_answer(open_tab):
    tab = open_tab()
    tab.look(position=1)
    state = tab.do("label", faces=BEN, label="Ben")
    assert state["questions"][0]["size"] >= len(ANA)
    assert state["question"]["id"] == state["questions"][1]["id"]


def test_undo_puts_its_faces_back_in_front(open_tab):
    tab = open_tab()
    undo = tab.do("label", faces=BEN, label="wrong")["undo"]
    assert not {*BEN} & {*tab.state["question"]["faces"]}
    assert {*BEN} <= {*tab.do("undo", decision=undo["id"])["question"]["faces"]}


def test_a_caption_comes_with_its_cue_on_the_clock_of_the_clip_that_plays(open_tab, made_up):
    data = made_up / "data"
    assert open_tab().get("/api/clip", 0).json()["captions"][0]["cue"] is None
    CLIPS.write(data, CLIPS.read(data).assign(start=1.5, end=1.75))
    TRAJECTORIES.write(data, TRAJECTORIES.read(data).assign(start=1.5))
    shown = open_tab().get("/api/clip", 0).json()
    assert (shown["first_frame"], shown["captions"][0]["cue"]) == (12, [1.0, 1.25])


def test_a_movie_without_captions_asks_who_each_cluster_is(open_tab, made_up):
    for table in (CAPTIONS, MENTIONS, CHARACTERS):
        table.write(made_up / "data", table.empty())
    tab = open_tab()
    assert (tab.state["question"]["label"], tab.state["cast"]) == (None, [])
    assert [(one["label"], one["size"]) for one in tab.state["questions"]] == [(None, size) for size in (24, 23, 2, 1)]
    assert tab.get("/api/clip", 0).json()["captions"] == []
    tab.do("label", faces=ANA, label="Ana")
    assert proposals(tab)[MORE_ANA[0]] == "Ana"


def test_two_people_who_share_a_frame_are_not_gathered_under_one_name(open_tab, made_up):
    data = made_up / "data"
    clusters, faces = CLUSTERS.read(data), TRAJECTORIES.read(data)
    clusters.loc[MORE_ANA[1], "cluster"] = "Film/4"
    CLUSTERS.write(data, clusters)

    def asked_together():
        tab = open_tab()
        asked = [tab.look(question=question["id"])["question"] for question in tab.state["questions"]]
        assert [proposals(tab)[face] for face in MORE_ANA] == ["Ana", "Ana"]
        return any({*MORE_ANA} <= {*question["faces"]} for question in asked)

    assert asked_together()
    faces.loc[MORE_ANA[1], ["video", "sha256"]] = faces.loc[MORE_ANA[0], ["video", "sha256"]]
    TRAJECTORIES.write(data, faces)
    assert not asked_together()


def test_a_couple_never_seen_apart_is_a_toss_up_until_one_is_named(open_tab, couple):
    tab = open_tab()
    assert proposals(tab) == {0: None, 1: None}
    question = tab.state["question"]
    assert (question["alternatives"], question["reason"]) == (["Ana", "Ben"], "It is a toss-up: Ana or Ben.")
    tab.do("label", faces=[0], label="Ben")
    assert proposals(tab) == {1: "Ana"}


def test_a_nameless_question_says_why_the_captions_beside_it_do_not_name_it(open_tab, made_up):
    """Ben's cluster is moved into Ana's clips, and no caption mentions him."""
    data = made_up / "data"
    faces = TRAJECTORIES.read(data)
    faces.loc[BEN, ["video", "sha256"]] = faces.loc[ANA[: len(BEN)], ["video", "sha256"]].to_numpy()
    TRAJECTORIES.write(data, faces)
    MENTIONS.write(data, MENTIONS.read(data, character="Ana"))
    tab = open_tab()
    tab.do("label", faces=[*ANA, STRAY], label="Ana")
    question = tab.look(question="cluster Film/1")["question"]
    assert (question["label"], question["captions"][0]["text"]) == (None, "Ana waves at Cy.")
    assert question["reason"].endswith("settles who this is. Each name in the captions fits another face in its clip.")


def test_a_movie_without_faces_opens_with_nothing_to_ask(open_tab, made_up):
    for table in (TRAJECTORIES, BOXES, CROPS, EMBEDDINGS, CLUSTERS, CUTS):
        table.write(made_up / "data", table.empty())
    tab = open_tab()
    assert (tab.state["question"], tab.client.get("/api/progress?movie=Film").json()["faces"]) == (None, 0)


def test_no_decision_is_taken_on_the_old_faces_of_a_replaced_video(start_app, made_up):
    VIDEOS.write(made_up / "data", VIDEOS.read(made_up / "data").assign(sha256="new"))
    assert "have changed" in start_app().get("/api/board?reviewer=Rae&movie=Film").json()["detail"]


def test_undo_takes_back_only_ones_own_decision(open_tab, made_up):
    rae, sam = open_tab("Rae"), open_tab("Sam")
    decision = rae.do("label", faces=[0], label="Ana")["undo"]["id"]
    assert sam.do("undo", decision=decision)["undo"] is None
    assert saved(made_up) == [("v00", "Ana")]


def test_a_second_pass_checks_the_first_and_a_disagreement_waits_to_be_settled(open_tab):
    rae, sam = open_tab("Rae"), open_tab("Sam")
    assert rae.do("label", faces=[*BEN, STRAY], label="Ben")["queues"]["check"] == 0
    assert sam.look(queue="check")["queues"]["check"] == 23
    sam.do("label", faces=[STRAY], label="Ana")
    sam.do("label", faces=BEN, label="Ben")
    question = rae.look(queue="disputed")["question"]
    assert question["faces"] == [STRAY]
    assert "Rae says Ben; Sam says Ana" in question["reason"]
    progress = rae.do("label", faces=[STRAY], label="Ben")["progress"]
    assert (progress["checked"], progress["agreed"], progress["disputed"]) == (23, 22, 0)
    assert progress.items() <= rae.client.get("/api/progress?movie=Film").json().items()


def test_a_split_trajectory_is_confirmed_part_by_part(open_tab):
    rae, sam = open_tab("Rae"), open_tab("Sam")
    rae.do("divide", face=0, parts={0: "Ana", 30: "Ben"})
    assert sam.do("label", faces=[0], label="Ana")["progress"]["agreed"] == 1
    (face,) = sam.get("/api/clip", 0).json()["faces"]
    assert [(part["first_frame"], part["label"]) for part in face["parts"]] == [(0, "Ana"), (30, "Ben")]


def test_renaming_a_character_keeps_the_other_person_of_a_split_trajectory(open_tab):
    tab = open_tab()
    tab.do("divide", face=0, parts={0: "Ana", 30: "Ben"})
    tab.do("label", faces=ANA, label="Dr. Ana")
    (face,) = tab.get("/api/clip", 0).json()["faces"]
    assert [(part["first_frame"], part["label"]) for part in face["parts"]] == [(0, "Dr. Ana"), (30, "Ben")]


def test_another_answer_to_someone_elses_split_is_about_the_whole_face(open_tab, made_up):
    open_tab("Rae").do("divide", face=0, parts={0: "Ana", 30: "Ben"})
    open_tab("Sam").do("label", faces=[0], label="wrong")
    third = open_tab("Tam")
    third.look(queue="disputed")
    third.do("label", faces=[0], label="Cy")
    assert [label for _, label in saved(made_up)] == ["Ana", "Ben", "wrong", "Cy"]
    (face,) = third.get("/api/clip", 0).json()["faces"]
    assert [part["label"] for part in face["parts"]] == ["Cy"]


@pytest.mark.parametrize(("label", "left"), [("unknown", [None]), ("wrong", [])])
def test_a_mention_given_a_label_for_faces_becomes_someone_or_no_mention(open_tab, label, left):
    tab = open_tab()
    tab.answer(WAVES, start=0, end=3, character=label)
    (caption,) = tab.get("/api/clip", 0).json()["captions"]
    assert [mention["character"] for mention in caption["mentions"]] == left


def test_a_corrected_mention_shows_at_once_and_joins_the_cast(open_tab):
    tab = open_tab()
    state = tab.answer(WAVES, start=13, end=15, character="Cyrus")
    assert state["cast"][-1]["name"] == "Cyrus"
    (caption,) = tab.get("/api/clip", 0).json()["captions"]
    assert [(mention["start"], mention["character"]) for mention in caption["mentions"]] == [(0, "Ana"), (13, "Cyrus")]


def test_two_tabs_and_two_servers_lose_nothing(open_tab, start_app, made_up):
    tabs = [open_tab(), open_tab(), open_tab()]
    tabs[2].client = start_app()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda face: tabs[face % 3].do("label", faces=[face], label="Ana"), range(12)))
    assert len(set(saved(made_up))) == 12
    assert [tab.look()["progress"]["reviewed"] for tab in tabs] == [12] * 3


def test_review_goes_on_while_a_run_deletes_and_rewrites_the_tables(open_tab, made_up, rewrite):
    tab = open_tab()
    for stage in ("ingest", "frames", "track", "embed", "cluster", "mentions", "split"):
        shutil.rmtree(made_up / "data" / stage)
    assert tab.get("/media/face", 3).headers["content-type"] == "image/jpeg"
    assert open_tab().do("label", faces=[0], label="Ana")["pending"] == 1
    rewrite(shift=3)
    tab.do("label", faces=[1], label="Ana")
    fresh = open_tab().state
    assert fresh["token"] != tab.view["token"]
    assert (fresh["progress"]["reviewed"], fresh["pending"]) == (2, 1)


def test_a_tab_outlives_a_restart_unless_its_faces_have_changed(open_tab, start_app, rewrite, made_up):
    tab = open_tab()
    tab.client = start_app()
    tab.do("label", faces=[0], label="Ana")
    rewrite(shift=3)
    tab.client = start_app()
    assert "Reload" in tab.send("label", faces=[1], label="Ana").json()["detail"]
    assert saved(made_up) == [("v00", "Ana")]


def test_a_full_disk_is_told_and_nothing_shows_as_saved(open_tab, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    tab = open_tab()
    monkeypatch.setattr(os, "fsync", full)
    refusal = tab.send("label", faces=[0], label="Ana")
    assert (refusal.status_code, "No space" in refusal.json()["detail"]) == (507, True)
    assert tab.look()["progress"]["reviewed"] == 0


def test_what_was_shown_as_saved_survives_kill_9(made_up, serve, start_app):
    process, address = serve(made_up)
    assert address.startswith("http://127.0.0.1:")
    view = {"reviewer": "Rae", "movie": "Film"}
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        view["token"] = client.get("/api/board", params=view).json()["token"]
        client.post("/api/label", json={"view": view, "faces": [0], "label": "Ana"}).raise_for_status()
    process.kill()
    process.wait()
    assert saved(made_up) == [("v00", "Ana")]
    (left_behind,) = (made_up / ".cache/review").glob("server-*")
    start_app()
    assert not left_behind.exists()


@pytest.mark.slow
def test_ctrl_c_during_a_request_says_what_to_run_and_nothing_else(made_up, serve, open_tab, capfd):
    open_tab().do("label", faces=[0], label="Ana")
    process, address = serve(made_up)
    with socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as unfinished:
        headers = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 2\r\nExpect: 100-continue"
        unfinished.sendall(f"POST /api/label HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert b"100 Continue" in unfinished.recv(100)
        process.send_signal(signal.SIGINT)
        assert "Run `dvc repro`" in process.stdout.read()
    assert capfd.readouterr().err == ""


def test_a_clip_in_a_codec_that_browsers_lack_is_served_frame_for_frame_with_its_sound(open_tab, made_up, first_video):
    tab = open_tab()
    (made_up / "served.mp4").write_bytes(tab.get("/media/clip", 0).content)
    codec, served = decode(made_up / "served.mp4")
    assert codec == "h264"
    with av.open(made_up / "served.mp4") as file:
        loud = [frame.time for frame in file.decode(audio=0) if frame.to_ndarray().std() > 0.1]
    assert (loud[0], loud[-1]) == pytest.approx((1, 2), abs=0.05)
    assert served == pytest.approx(decode(made_up / "movies/Film/v00.avi")[1], abs=3.5)  # a frame apart is 5
    assert tab.get("/api/clip", 0).json()["faces"][0]["boxes"][0] == pytest.approx(
        [1 / 4, 20 / 96, 1 / 2, 60 / 96], abs=1e-3
    )
    assert "Film/v01.avi cannot be played" in tab.get("/media/clip", 1).json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "localhost.example.invalid:8765"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(open_tab, made_up, headers):
    tab = open_tab()
    tab.client.headers.update(headers)
    answers = tab.send("label", faces=[0], label="Ana"), tab.get("/media/face", 0), tab.client.post("/api/apply")
    assert {answer.status_code for answer in answers} == {400 if "Host" in headers else 403}
    assert saved(made_up) == []


def test_only_the_projects_media_are_served_and_bad_requests_save_nothing(open_tab, made_up):
    tab = open_tab()
    assert tab.client.get("/static/%2e%2e/app.py").status_code == 404
    assert tab.client.get("/api/board", params={"reviewer": "Rae", "movie": "../Film"}).status_code == 409
    assert [tab.get("/media/face", face).status_code for face in (-1, 50)] == [409, 409]
    assert tab.client.get("/media/captions", params={"name": "../../../params.yaml"}).status_code == 409
    assert tab.send("label", faces=[0] * 2**22, label="Ana").status_code == 413
    assert tab.send("cast", character="Ana", becomes="unknown").status_code == 422
    assert tab.send("cast", character="Nobody", becomes="Ana").status_code == 409
    assert tab.send("label", faces=[0], label=" ").status_code == 422
    assert tab.send("label", faces=[0, 50], label="Ana").status_code == 409
    assert saved(made_up) == []


def test_a_face_that_is_no_stranger_is_asked_for_its_name(open_tab):
    tab = open_tab()
    tab.do("label", faces=[0], label="unknown", refused=[EXTRA])
    assert proposals(tab)[EXTRA] != "unknown"


def test_a_renamed_character_keeps_their_key_and_a_tab_that_missed_it_follows(open_tab):
    rae, sam = open_tab("Rae"), open_tab("Sam")
    rae.do("label", faces=[0], label="Ana")
    assert rae.do("cast", character="Ana", becomes="Zoe")["question"]["label"] == "Zoe"
    state = sam.do("label", faces=[1], label="Ana")
    assert [(member["name"], member["faces"]) for member in state["cast"]] == [("Zoe", 2), ("Ben", 0)]
    assert [member["name"] for member in sam.do("label", faces=[EXTRA], label="Ana")["cast"]] == ["Zoe", "Ben", "Ana"]


def test_redo_outlives_a_restart(open_tab, start_app, made_up):
    tab = open_tab()
    tab.do("undo", decision=tab.do("label", faces=[0], label="Ana")["undo"]["id"])
    tab.client = start_app()
    state = tab.do("undo", decision=tab.look()["redo"]["id"])
    assert (state["saved"], state["redo"], saved(made_up)) == ("Redone: 1 face as Ana", None, [("v00", "Ana")])


def test_what_is_still_unapplied_is_counted(open_tab, made_up, rewrite):
    (made_up / "params.yaml").write_text("source: movies\nannotate: {confidence: 0.7, reviewers: 2}\n")
    rae, sam = open_tab("Rae"), open_tab("Sam")
    rae.do("label", faces=[0, 1, 2], label="Ana")
    sam.do("label", faces=[0], label="Ana", refused=[1])
    rewrite()
    state = rae.look()
    assert (state["pending"], state["progress"]["unconfirmed"], state["progress"]["disputed"]) == (0, 1, 1)

    def unfinished(read):
        stages = {name: {} for name in ("mentions", "annotate", "name")}
        stages["annotate"]["outs"] = [{"path": "data/annotate", "md5": "new"}]
        stages["release"] = {"deps": [{"path": "data/annotate", "md5": read}]}
        (made_up / "dvc.lock").write_text(json.dumps({"stages": stages}))
        return rae.look()["unfinished"]

    assert [unfinished("old"), unfinished("new")] == [True, False]
