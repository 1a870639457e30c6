"""Who plays in a movie, and what each of them looks like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvad_names.demo.pen import Colour, palette

CHARACTERS, EXTRAS = 4, 2
NAMES = {
    "she": "Mara Zoë Priya Ingrid Adaeze Lucía Nadia Yuki Clara Leila Greta Imani Elena Sofia Hana Renée",
    "he": "Tomás Oscar Kofi Ravi Felix Jonas Mateo Idris Hugo Kenji Anton Samir Victor André Marco Elias",
}
HAIRSTYLES = {"she": ["long", "bob", "bun", "curls", "plaits"], "he": ["parted", "cropped", "quiff", "bald", "afro"]}
FACIAL_HAIR = ["beard", "moustache", "none"]
SKINS = palette("f5d0b5 e8b892 d9a076 c58a5c aa7048 8c5838")
HAIR_COLOURS = palette("1f1a1e 4a2c1c b5481f e0b458 c9c9cf 7a4a26")
EYE_COLOURS = palette("3d2616 2f5f86 3f6b3c 5e3b1c 24201f 56707a")
CLOTHES = palette("e4572e 2a9d8f f2b632 5b5fc7 d1477a 3d8bd4 6aa84f 8e5bb5")


@dataclass(frozen=True)
class Person:
    """Lengths are in face heights, from the face's centre."""

    name: str
    extra: bool
    pronoun: str
    skin: Colour
    hair_colour: Colour
    eye_colour: Colour
    shirt: Colour
    hairstyle: str
    facial_hair: str
    glasses: bool
    cheek: float
    jaw: float
    eye_spacing: float
    eye_opening: float
    brow_weight: float
    brow_slant: float
    nose_width: float
    nose_tip: float
    mouth_width: float
    lip: float


def pick[T](rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def shuffled[T](rng: np.random.Generator, options: Sequence[T]) -> list[T]:
    return [options[index] for index in rng.permutation(len(options)).tolist()]


def cast_people(rng: np.random.Generator, movie: int, seed: int) -> list[Person]:
    """A movie's characters, then its extras. Each trait is dealt without repeats, so no two people look alike."""
    count = CHARACTERS + EXTRAS

    def spread(low: float, high: float) -> list[float]:
        return shuffled(rng, np.linspace(low, high, count).tolist())

    traits: dict[str, list] = {
        "skin": shuffled(rng, SKINS),
        "hair_colour": shuffled(rng, HAIR_COLOURS),
        "eye_colour": shuffled(rng, EYE_COLOURS),
        "shirt": shuffled(rng, CLOTHES),
        "cheek": spread(0.38, 0.435),
        "jaw": spread(0.26, 0.37),
        "eye_spacing": spread(0.165, 0.195),
        "eye_opening": spread(0.033, 0.048),
        "brow_weight": spread(0.028, 0.05),
        "brow_slant": spread(-0.035, 0.01),
        "nose_width": spread(0.055, 0.1),
        "nose_tip": spread(0.07, 0.13),
        "mouth_width": spread(0.13, 0.175),
        "lip": spread(0.022, 0.046),
    }
    # Names are dealt from one deck for the whole demo, so that neighbouring movies share none.
    names = {pronoun: shuffled(np.random.default_rng(seed), deck.split()) for pronoun, deck in NAMES.items()}
    hairstyles = {pronoun: shuffled(rng, styles) for pronoun, styles in HAIRSTYLES.items()}
    facial_hair = shuffled(rng, FACIAL_HAIR)
    with_glasses = {2 * rng.integers(count // 2), 2 * rng.integers(count // 2) + 1}
    people = []
    for index in range(count):
        pronoun, rank, extra = ("she", "he")[index % 2], index // 2, index >= CHARACTERS
        name = names[pronoun][(movie * CHARACTERS // 2 + rank) % len(names[pronoun])]
        people.append(
            Person(
                name=f"extra {index - CHARACTERS + 1}" if extra else name,
                extra=extra,
                pronoun=pronoun,
                hairstyle=hairstyles[pronoun][rank],
                facial_hair=facial_hair[rank] if pronoun == "he" else "none",
                glasses=index in with_glasses,
                **{trait: values[index] for trait, values in traits.items()},
            )
        )
    return people
