import pandas as pd

from mvad_names.report.screen_time import COLUMNS, MAX_LANES, screen_time

NO_CLIPS = pd.DataFrame({"video": [], "position": []})


def faces(*rows):
    return pd.DataFrame(rows, columns=["video", "label", "start", "end"]).assign(movie="m")


def test_videos_lie_end_to_end_in_the_order_of_the_story_or_else_of_their_names():
    videos = pd.DataFrame({"video": ["e10", "e2"], "duration": [260.0, None]})
    rows = faces(("e10", "Ann", 0, 20), ("e2", "Ann", 90, 100), ("e2", "Bo", 0, 10))
    found = screen_time(rows, videos, NO_CLIPS)
    assert (found.seconds, found.lanes) == (COLUMNS, [("Ann", 30, [(90, 30)]), ("Bo", 10, [(0, 10)])])
    story = screen_time(rows, videos, pd.DataFrame({"video": ["e10", "e2"], "position": [0, 1]}))
    assert story.lanes[0].stretches == [(0, 20), (350, 10)]


def test_two_are_together_while_both_are_in_the_picture_of_one_video():
    videos = pd.DataFrame({"video": ["a", "b"], "duration": 50.0})
    rows = [("a", "Bo", 0, 10), ("a", "Ann", 4, 6), ("a", "Ann", 9, 20.001), ("a", "Cy", 20, 30), ("b", "Cy", 0, 9)]
    rows += [("b", "Bo", 9, 9.8), ("b", "Cy", 9.8, 12), ("b", "unknown", 0, 12)]
    assert screen_time(faces(*rows), videos, NO_CLIPS).pairs == [("Ann", "Bo", 3)]


def test_the_drawing_of_a_long_film_with_a_large_cast_stays_small():
    rows = faces(*(("film", f"c{second % 40}", second, second + 0.5) for second in range(20_000)))
    found = screen_time(rows, pd.DataFrame({"video": ["film"], "duration": 20_000.0}), NO_CLIPS)
    assert len(found.lanes) == MAX_LANES and max(len(lane.stretches) for lane in found.lanes) <= COLUMNS / 2
