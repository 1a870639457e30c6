"""Captions in the manner of an audio description."""

from typing import NamedTuple

from numpy.random import Generator

from mvad_names.demo.figures import Role
from mvad_names.demo.people import pick
from mvad_names.demo.script import Scene

POSSESSIVES = {"he": "his", "she": "her"}
OPENINGS = ("", "", "", "", "Later, ", "Now ", "Meanwhile, ", "{Place}, ", "{Place}, ")
ENDINGS = ("", "", "", "", " {place}", ", lost in {their} thoughts", ", enjoying {them}self")
AFTERTHOUGHTS = ("", "", "", "", "", " {They} looks pleased.", " {They} is in no hurry.")
LINKS = (" while ", " as ", ", and ", ". Nearby, ", ". Beside {them}, ")


class Caption(NamedTuple):
    """`spans` holds each subject's start and end in `text`."""

    text: str
    spans: list[tuple[int, int]]


def predicate(role: Role, phrase: str, plural: bool = False) -> str:
    verbs, space, rest = phrase.partition(" ")
    their = "their" if plural else POSSESSIVES[role.person.pronoun]
    return verbs.split("/")[plural] + space + rest.format(their=their)


def write_caption(rng: Generator, scene: Scene) -> Caption:
    first, *others = scene.subjects
    place, pronoun = scene.shots[0].setting.phrase, first.person.pronoun
    words = {
        "place": place,
        "Place": place.capitalize(),
        "their": POSSESSIVES[pronoun],
        "them": "him" if pronoun == "he" else "her",
        "They": pronoun.capitalize(),
    }
    opening = pick(rng, OPENINGS)
    doing = [" " + predicate(role, pick(rng, role.action.phrases)) for role in scene.subjects]
    if not others:
        ending = pick(rng, [ending for ending in ENDINGS if not ("Place" in opening and "place" in ending)])
        tails = [f"{doing[0]}{ending}.{pick(rng, AFTERTHOUGHTS)}"]
    elif others[0].action == first.action:
        tails = [" and ", f" {predicate(first, first.action.phrases[0], plural=True)} together."]
    else:
        tails = [doing[0] + pick(rng, LINKS), doing[1] + "."]

    text, spans = opening.format(**words), []
    for role, tail in zip(scene.subjects, tails, strict=True):
        name = "SOMEONE" if scene.bare else role.person.name
        spans.append((len(text), len(text) + len(name)))
        text += name + tail.format(**words)
    return Caption(text, spans)
