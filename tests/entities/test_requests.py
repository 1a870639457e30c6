from mvad_names.entities.events import Annotation, Event, Word
from mvad_names.entities.grounder.requests import Sentence, evaluation_requests


def event(video, split, sentence="A man waves", frame=None):
    boxed = (Annotation((Word(1, "man"),), frame, None if frame is None else (0, 0, 9, 9)),) if sentence else ()
    return Event("entities", video, "0", split, 0, 1, tuple(sentence.split()), boxed)


def requests(*events):
    generated = {own.id: f"a dog sees the camera in {own.video}".split() for own in events}
    return evaluation_requests(events, events, generated, {"man", "dog", "camera"}, ["camera"], seed=0)


def test_submissions_get_ten_frames_and_tables_only_the_annotated_ones():
    found = requests(event("a", "validation", frame=3), event("t", "testing"), event("h", "hidden_test", ""))
    assert {(own.event.video, own.sentence, len(own.frames)) for own in found if own.event.video != "a"} == {
        ("t", Sentence.TRUE, 10),
        ("h", Sentence.GENERATED, 10),
    }
    assert {own.frames for own in found if own.event.video == "a"} == {(3,)}
    generated = next(own for own in found if own.sentence == Sentence.GENERATED)
    assert (generated.words, generated.queries) == (((1, "dog"), (4, "camera")), ((1, "dog"),))


def test_the_shuffled_control_shows_and_describes_another_video():
    found = requests(*(event(video, "validation", frame=0) for video in "abcde"))
    shuffled = [own for own in found if own.sentence == Sentence.GENERATED_SHUFFLED]
    assert sorted(own.shown.video for own in shuffled) == list("abcde")
    assert all(own.tokens[-1] == own.shown.video != own.event.video for own in shuffled)


def test_the_most_frequent_caption_is_taken_from_training_alone():
    training = [event(str(n), "training", text) for n, text in enumerate(["A dog runs", "a dog runs", "A man sits"])]
    found = requests(*training, *(event(video, "validation", frame=0) for video in "abc"))
    assert {own.tokens for own in found if own.sentence == Sentence.FREQUENT} == {("a", "dog", "runs")}
