"""Train, val and test: within each movie, by the constraints of M-VAD Names (section 3), or movie by movie."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.captions.quotas import Demand, quotas
from mvad_names.errors import UserError
from mvad_names.files import digest
from mvad_names.intervals import Intervals, chains
from mvad_names.tables.captions import SPLIT, SPLIT_NAMES


class Clip(NamedTuple):
    clip: str
    characters: tuple[str, ...]
    mentions: int
    window: tuple[str, float, float] | None = None  # a timeline, and seconds on it
    pin: str | None = None


def clips_to_split(mentions: pd.DataFrame, clips: pd.DataFrame, pins: pd.DataFrame) -> dict[str, list[Clip]]:
    """Each movie's clips that mention someone, from rows of `MENTIONS`, `CLIPS` and `PINS`."""
    named: dict[tuple[str, str], list[str]] = defaultdict(list)
    for movie, clip, character in mentions[["movie", "clip", "character"]].fillna("").to_numpy().tolist():
        named[movie, clip].append(character)
    timed = clips.dropna(subset="timeline")[["movie", "clip", "timeline", "film_start", "film_end"]]
    windows = {(movie, clip): tuple(window) for movie, clip, *window in timed.to_numpy().tolist()}
    pinned = {(movie, clip): split for movie, clip, split in pins[["movie", "clip", "split"]].to_numpy().tolist()}
    movies = defaultdict(list)
    for key in sorted(named):
        characters = tuple(dict.fromkeys(filter(None, named[key])))
        movies[key[0]].append(Clip(key[1], characters, len(named[key]), windows.get(key), pinned.get(key)))
    return movies


def split_movie(clips: Sequence[Clip], shares: Sequence[float], seed: int) -> dict[str, pd.DataFrame]:
    """`split` has clip and split. `summary` has one row.

    It tells whether the optimum was proved, how many overlaps the pins cut, and whether one chain of overlaps is more
    than train can take.
    """
    scenes = sharing_footage(clips)
    units = [unit for scene in scenes for unit in _by_pin(scene)]
    # Ordered by a hash of their own ids, units and characters owe nothing to the order or the spelling of the input.
    units.sort(key=lambda unit: digest([seed, unit[0].clip]))
    characters = {
        name: index for index, name in enumerate(dict.fromkeys(c for u in units for k in u for c in k.characters))
    }

    # Units that count alike towards every constraint are interchangeable: the program only decides how many go where.
    alike: dict[tuple, list[list[Clip]]] = defaultdict(list)
    for unit in units:
        appearances = Counter(characters[name] for clip in unit for name in clip.characters)
        pin = next((SPLIT_NAMES.index(clip.pin) for clip in unit if clip.pin), -1)
        alike[pin, len(unit), sum(clip.mentions == 1 for clip in unit), tuple(sorted(appearances.items()))].append(unit)
    by_character = np.zeros((len(characters), len(alike)), int)
    for column, signature in enumerate(alike):
        for row, count in signature[3]:
            by_character[row, column] = count
    pins, sizes, single = (np.array([signature[field] for signature in alike]) for field in range(3))
    members = np.array([len(group) for group in alike.values()])
    counts, exact = quotas(Demand(members, pins, sizes, by_character, np.stack([single, sizes - single])), shares)

    rows = [
        (clip.clip, SPLIT_NAMES[side])
        for group, count in zip(alike.values(), counts, strict=True)
        for unit, side in zip(group, np.repeat(range(len(SPLIT_NAMES)), count), strict=True)
        for clip in unit
    ]
    chained = max(map(len, scenes)) > max(shares[0] * len(clips), len(SPLIT_NAMES))
    return {
        "split": pd.DataFrame(sorted(rows), columns=["clip", "split"]),
        "summary": pd.DataFrame({"exact": [exact], "cut": [len(units) - len(scenes)], "chained": [chained]}),
    }


def split_by_movie(movies: Mapping[str, Sequence[Clip]], shares: Sequence[float], seed: int) -> pd.DataFrame:
    """Rows of `SPLIT`, with each movie whole in one split. A pin holds its clip's movie.

    Test, and then val, take each movie in the seed's order that brings them nearer to their share of the clips, or else
    the smallest. One movie is left for train.
    """
    sides = {}
    for movie, clips in movies.items():
        if len(pins := sorted({clip.pin for clip in clips if clip.pin})) > 1:
            raise UserError(f"split.csv pins {movie} to {' and '.join(pins)}. Keep one, or set `split.by` to clip.")
        sides[movie] = pins[0] if pins else None
    sizes = {movie: len(movies[movie]) for movie in sorted(movies, key=lambda movie: digest([seed, movie]))}

    def free() -> list[str]:
        unplaced = [movie for movie in sizes if not sides[movie]]
        return unplaced if unplaced[1:] or "train" in sides.values() else []

    for side, share in ("test", shares[2]), ("val", shares[1]):
        lacking = share * sum(sizes.values()) - sum(size for movie, size in sizes.items() if sides[movie] == side)
        while taken := next((movie for movie in free() if sizes[movie] < 2 * lacking), None):
            sides[taken], lacking = side, lacking - sizes[taken]
        if share and side not in sides.values() and free():
            sides[min(free(), key=sizes.__getitem__)] = side
    rows = [(movie, clip.clip, sides[movie] or "train") for movie, clips in movies.items() for clip in clips]
    return pd.DataFrame(rows, columns=list(SPLIT.columns), dtype="str")


def sharing_footage(clips: Sequence[Clip]) -> list[list[Clip]]:
    """Clips that share footage, directly or through others, as groups. Those that only touch share none."""
    clips = sorted(clips, key=lambda clip: (clip.window or (), clip.clip))
    windows = Intervals(*zip(*(clip.window or (None, 0, 0) for clip in clips), strict=True))
    groups: dict[int | str, list[Clip]] = defaultdict(list)
    for clip, chain in zip(clips, chains(windows).tolist(), strict=True):
        groups[chain if clip.window else clip.clip].append(clip)
    return list(groups.values())


def balance(split: pd.DataFrame, mentions: pd.DataFrame, shares: Sequence[float]) -> dict[str, float]:
    """How well a split meets the constraints. A figure with nothing to measure is NaN."""
    named = mentions[["movie", "clip", "character"]].dropna().drop_duplicates()
    named = named.merge(split, on=["movie", "clip"], validate="many_to_one")
    people, movies = _tally(named, ["movie", "character"]), _tally(split, ["movie"])
    used = people[:, np.array(shares) > 0]
    covered = used[people.sum(axis=1) >= used.shape[1]].all(axis=1)
    by_character = np.abs(people - people.sum(axis=1, keepdims=True) * shares)
    by_movie = 100 * np.abs(movies / movies.sum(axis=1, keepdims=True) - shares)
    return {
        "characters_in_every_split": covered.mean() if covered.size else np.nan,
        "worst_character_off_by_clips": by_character.max() if by_character.size else np.nan,
        "worst_movie_off_by_points": by_movie.max() if by_movie.size else np.nan,
    }


def _tally(rows: pd.DataFrame, keys: list[str]) -> np.ndarray:
    """Clips, of shape (groups, splits)."""
    flags = rows.assign(**{name: rows["split"] == name for name in SPLIT_NAMES})
    return flags.groupby(keys)[list(SPLIT_NAMES)].sum().to_numpy(float)


def _by_pin(scene: list[Clip]) -> list[list[Clip]]:
    """Pins outrank overlap. Where they part a group, its free clips join the side that is held out most."""
    last = max((clip.pin for clip in scene if clip.pin), key=SPLIT_NAMES.index, default=None)
    units = defaultdict(list)
    for clip in scene:
        units[clip.pin or last].append(clip)
    return list(units.values())
