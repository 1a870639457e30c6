"""The split of a movie's clips."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.captions.split import Clip, balance, split_by_movie, split_movie
from mvad_names.errors import UserError
from mvad_names.tables.captions import SPLIT_NAMES

SHARES = (0.8, 0.1, 0.1)


def sides(clips, seed=0, shares=SHARES):
    return dict(split_movie(clips, shares, seed)["split"].to_numpy())


def movie(size, characters=12):
    """A few people are in most clips, as in a film."""
    random, weights = np.random.default_rng(0), 1 / np.arange(1, characters + 1) ** 1.5
    casts = [set(random.choice(characters, random.integers(1, 4), p=weights / weights.sum())) for _ in range(size)]
    return [Clip(f"c{n}", tuple(f"p{who}" for who in sorted(cast)), len(cast)) for n, cast in enumerate(casts)]


def test_a_film_is_split_by_clips_characters_and_mentions():
    clips = movie(300)
    side = sides(clips)
    assert Counter(side.values()) == {"train": 240, "val": 30, "test": 30}
    groups = [[clip for clip in clips if f"p{n}" in clip.characters] for n in range(12)]
    for group in [*groups, [clip for clip in clips if clip.mentions == 1]]:
        counts = np.array([sum(side[clip.clip] == name for clip in group) for name in SPLIT_NAMES])
        assert np.abs(counts - np.multiply(SHARES, len(group))).max() <= 1.4 + 1e-9  # 3 clips: 1 in train for 2.4
        assert counts.all() or len(group) < 3


def test_every_character_in_every_split_outranks_the_shares():
    assert sorted(sides([Clip(name, ("A",), 1) for name in "abc"]).values()) == sorted(SPLIT_NAMES)


def test_rare_characters_are_in_train_first():
    rare = [Clip("x", ("X",), 1), Clip("y1", ("Y",), 1), Clip("y2", ("Y",), 1)]
    side = sides(movie(100) + rare)
    assert side["x"] == "train"
    assert [side["y1"], side["y2"]].count("train") == 1


def test_only_the_seed_changes_the_split():
    clips = movie(60)
    renamed = [clip._replace(characters=tuple(name[::-1] for name in clip.characters)) for clip in reversed(clips)]
    assert sides(clips) == sides(renamed) != sides(clips, seed=1)


def test_a_share_of_nothing_gets_no_clip():
    assert Counter(sides(movie(40), shares=(0.75, 0, 0.25)).values()) == {"train": 30, "test": 10}


def test_new_clips_fill_up_around_pinned_ones():
    clips = [clip._replace(pin="test") if n < 10 else clip for n, clip in enumerate(movie(100, characters=2))]
    assert {clip for clip, side in sides(clips).items() if side == "test"} == {f"c{n}" for n in range(10)}


def test_pins_outrank_overlap_and_it_is_told():
    clips = [Clip(name, (), 1, ("f", 0, 5), pin) for name, pin in (("a", "train"), ("b", "test"), ("c", None))]
    result = split_movie(clips, SHARES, 0)
    assert result["split"]["split"].tolist() == ["train", "test", "test"]
    assert result["summary"]["cut"].item() == 1


def test_clips_that_touch_or_are_of_other_films_may_part():
    windows = [("f", 0, 5), ("f", 5, 9), ("g", 0, 9)]
    assert len(set(sides([Clip(str(window), ("A",), 1, window) for window in windows]).values())) == 3


CLIP = st.tuples(st.sets(st.sampled_from("ABC"), max_size=2), st.integers(0, 30), st.integers(1, 4))


@given(st.lists(CLIP, min_size=1, max_size=6), st.sampled_from([None, *SPLIT_NAMES]), st.integers(0, 9))
def test_no_other_split_covers_more_characters(drawn, pin, seed):
    clips = [
        Clip(f"c{n}", tuple(sorted(who)), max(len(who), 1), ("f", start, start + length), None if n else pin)
        for n, (who, start, length) in enumerate(drawn)
    ]
    pairs = combinations(clips, 2)
    tied = [(a.clip, b.clip) for a, b in pairs if a.window[1] < b.window[2] and b.window[1] < a.window[2]]
    every = [
        dict(zip((c.clip for c in clips), choice, strict=True)) for choice in product(SPLIT_NAMES, repeat=len(clips))
    ]
    apart = [side for side in every if all(side[a] == side[b] for a, b in tied)]
    legal = [side for side in apart if pin in (None, side["c0"])]

    def reach(side, name):
        return len({side[clip.clip] for clip in clips if name in clip.characters})

    frequent = [name for name in "ABC" if any(reach(side, name) == 3 for side in apart)]
    found = sides(clips, seed)
    assert found in legal
    assert sum(reach(found, name) for name in frequent) == max(sum(reach(s, name) for name in frequent) for s in legal)


def test_balance_measures_the_worst_character_and_movie():
    split = pd.DataFrame({"movie": "m", "clip": list("abcde"), "split": ["train"] * 3 + ["val", "test"]})
    mentions = pd.DataFrame({"movie": "m", "clip": list("abccde"), "character": list("AAABBB")})
    assert list(balance(split, mentions, SHARES).values()) == pytest.approx([0.5, 1.4, 20])


def shelf(*sizes, **pins):
    return {
        f"m{n}": [Clip(f"c{c}", ("A",), 1, pin=None if c else pins.get(f"m{n}")) for c in range(size)]
        for n, size in enumerate(sizes)
    }


def test_whole_movies_are_held_out_and_the_seed_picks_which():
    movies, held_out = shelf(*range(20, 60)), set()
    for seed in range(3):
        split = split_by_movie(movies, SHARES, seed)
        assert split.groupby("movie")["split"].nunique().eq(1).all()
        assert split["split"].value_counts(normalize=True)[list(SPLIT_NAMES)].tolist() == pytest.approx(
            SHARES, abs=0.03
        )
        held_out.add(frozenset(split.loc[split["split"] == "test", "movie"]))
    assert len(held_out) == 3


@pytest.mark.parametrize(
    ("movies", "shares", "expected"),
    [
        (shelf(9), SHARES, "train"),
        (shelf(9, 8), SHARES, "train test"),
        (shelf(9, 8, 7), SHARES, "train val test"),
        (shelf(9, 8, 7), (0.9, 0, 0.1), "train train test"),
        (shelf(9, 8, 7, m0="test"), SHARES, "test train val"),
        (shelf(9, 8, m1="train"), SHARES, "test train"),
    ],
)
def test_few_movies_fill_train_then_test_and_a_pin_holds_its_movie(movies, shares, expected):
    assert " ".join(split_by_movie(movies, shares, 0).drop_duplicates(["movie", "split"])["split"]) == expected


def test_a_movie_that_is_pinned_to_two_splits_cannot_be_held_out():
    with pytest.raises(UserError, match="pins m to test and train"):
        split_by_movie({"m": [Clip("a", (), 1, pin="train"), Clip("b", (), 1, pin="test")]}, SHARES, 0)
