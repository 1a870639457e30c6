"""Telling dialogue from descriptions by what the cues say, and finding who speaks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.ids import fold
from mvad_names.captions.people.english import ABBREVIATIONS, ANYBODY, PARTICLES
from mvad_names.captions.people.words import QUOTED

# Most lines of dialogue show a sign of speech, and hardly any description does, so one counts for two of the other.
SIGN_OF_SPEECH = 2
ENOUGH_SIGNS = 5  # for one speaker's cues, or those with no label, to be of another kind than their file
HABIT = 3  # uses from which `Joey:` is a speaker's label, and not a turn of phrase such as `Remember:`

_SPEECH = re.compile(
    r"\?|(?-i:\bI\b)|\b(?:me|my|you|your|let.s)\b"
    r"|(?<!\w )\b(?:don.t|yes|yeah|okay|oh|hey|hi|hello|please|sorry|thanks)\b",  # but not "Mara thanks Tom"
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(r"(?i:\w (?!(?:th|h)?is\b|was\b|always\b)[a-z]+[a-rt-z]s\b)|SOMEONE.* [a-z]|\[\.\.\.\] [a-z]")

_SOUND_CUE = re.compile(r"[-\s]*[\[(]\w+(?: \w+){0,2}[\])]\s*")  # [door opens], in subtitles for the deaf

_WORD = rf"(?:(?i:{'|'.join(sorted(ABBREVIATIONS))})\.|(?:[A-Z]\.)+|[^\W_a-z][^\s.,:;!?()\[\]]*+|#\d+)"
_NAME = rf"(?!\d){_WORD}(?: (?:(?:{'|'.join(sorted(PARTICLES))}) )?{_WORD}){{0,3}}"
_LABEL = re.compile(
    r"(?:^(?:[-\u2013\u2014]|>>)? ?|(?<=[.?!\u2026)\]]) | (?:[-\u2013\u2014]|>>) ?)"
    rf"(?:[\[(](?P<set_off>{_NAME})(?P<how>,? [^\[\]()]{{1,30}})?[\])]:?"
    rf"|(?P<name>{_NAME})(?P<note> ?[\[(][^\[\]()]*[\])])? ?:)"
    r"(?= ?[^\s\d]| \d)"
)
_UNSEEN = re.compile(r"\b(?:v\.?o|o\.?[sc]|oov|off|over|phone|radio|tv|intercom|speaker|recording|narrating)\b", re.I)
_DESCRIBER = re.compile(r"(?:audio[ _-]?)?(?:description|describer)s?|ad|dvs", re.IGNORECASE)
# What stands where a label would, and is none: text in the picture, a figure of speech, or a sound.
_NO_LABEL = re.compile(
    r"(?:on.?screen )?(?:text|caption|(?:sub)?title|sign|credit|logo|note|warning|remember|listen|look|default)s?"
    r"|.*\b(?:laugh|chuckl|giggl|sigh|gasp|groan|grunt|scoff|scream|sob|cough|sniff|cheer|applau|music|clear|whisper"
    r"|shout|exhal|inhal|silenc|indistinct|inaudibl|knock|beep|gunshot|explo|thunder|static|gunfire|siren|footstep|click"
    r"|thud|crash|buzz|chime|chatter|murmur|moan|whistl|snor|snort|yell|yawn|whimper|stammer|stutter|mutter|mumbl|sneez"
    r"|splash|rumbl|alarm|doorbell|honk|growl|shriek|squeal|gulp)(?:e?s?|ter|se|sions?)\b.*",
    re.IGNORECASE,
)
_SOUND = re.compile(r".*(?:\w{3}ing|\w{4}ly| \w+s)|in .*", re.IGNORECASE)  # [Door Opens], (PANTING), [IN FRENCH]
_EXTRA = re.compile(r"^\W*$|\d$|['\u2019][sS] ")  # OFFICER 2, JOEY'S DATE
_NOBODY = ANYBODY | {"all", "both", "and", "voice", "narrator", "announcer", "audience", "tv", "radio", "speaker"}
_NOBODY |= {"male", "female", "everyone", "together", "unknown"}


class Turn(NamedTuple):
    """One speaker's part of a cue, from 0 to 1. `seen` is false for a voice over, and for `MAN` or `ALL`."""

    speaker: str
    start: float
    end: float
    seen: bool


def tell_apart(files: Sequence[tuple[list[Entry], bool | None]], cast: Iterable[str]) -> list[list[list[Turn] | None]]:
    """For each entry of one movie's files: None for a description, and for dialogue the turns that show somebody.

    Each file comes with whether its name marks it as dialogue, or as descriptions.
    """
    listed = {key for name in map(fold, cast) for key in (name, *set(name.split()) - _NOBODY)}
    turns = _labelled([entries for entries, _ in files], listed)
    signs = [[_sign(entry.text) for entry in entries] for entries, _ in files]
    speakers = [[fold(own[0].speaker) if own else "" for own in file] for file in turns]
    of_speaker: dict[str, Counter[bool | None]] = defaultdict(Counter)
    for file_speakers, file_signs in zip(speakers, signs, strict=True):
        for speaker, sign in zip(file_speakers, file_signs, strict=True):
            of_speaker[speaker][sign] += 1
    for speaker in listed & of_speaker.keys():
        of_speaker[speaker][True] += 1

    # A label is a sign of speech too, unless its bearer mostly describes. Few lines do not show that of a `JOEY:`.
    capitals = {fold(t.speaker) for file in turns for own in file for t in own if t.seen and t.speaker.isupper()}
    talks = {
        one: _is_speech(tally) is not False or (one in capitals and tally[False] < ENOUGH_SIGNS)
        for one, tally in of_speaker.items()
    }
    tallies = [
        Counter(talks[one] if one else sign for one, sign in zip(*file, strict=True))
        for file in zip(speakers, signs, strict=True)
    ]
    verdicts = list(map(_is_speech, tallies))
    usual = verdicts.count(True) > verdicts.count(False)  # for a file of a line or two that tell nothing

    found = []
    for number, (entries, marked) in enumerate(files):
        verdict = usual if verdicts[number] is None else verdicts[number]
        unlabelled = Counter(sign for one, sign in zip(speakers[number], signs[number], strict=True) if not one)
        kinds: list[list[Turn] | None] = []
        for entry, speaker, own in zip(entries, speakers[number], turns[number], strict=True):
            tally = of_speaker[speaker] if speaker else unlabelled
            enough = tally[True] + tally[False] >= ENOUGH_SIGNS or (speaker and tally[True] > tally[False])
            describes = False if _DESCRIBER.fullmatch(speaker) else None
            # Subtitles are often dialogue. A sheet of clips is hardly ever, so a stray "!" or "?" must not make it so.
            weak = verdict and (entry.is_cue or bool(speaker))
            surest = (entry.spoken, describes, marked, _is_speech(tally) if enough else weak)
            kinds.append([turn for turn in own if turn.seen] if next(s for s in surest if s is not None) else None)
        found.append(kinds)
    return found


def _is_speech(signs: Counter[bool | None]) -> bool | None:
    return SIGN_OF_SPEECH * signs[True] > signs[False] if signs[True] or signs[False] else None


def _sign(text: str) -> bool | None:
    """True for a sign of speech, false for a verb in the third person, as descriptions have."""
    if _SOUND_CUE.fullmatch(text):
        return None
    said = QUOTED.sub("", _LABEL.sub(" ", text) if _may_have_label(text) else text)
    return True if _SPEECH.search(said) else False if _DESCRIPTION.search(said) else "!" in said or None


def _labelled(files: list[list[Entry]], listed: set[str]) -> list[list[list[Turn]]]:
    """The turns of each entry. A label in small letters counts if it is listed, recurs, or is its file's way."""
    turns = [[_turns(entry, listed) for entry in entries] for entries in files]
    uses = Counter(turn.speaker for file in turns for own in file for turn in own)
    for entries, file in zip(files, turns, strict=True):
        if 2 * sum(map(bool, file)) < len(file):
            for entry, own in zip(entries, file, strict=True):
                own[:] = [
                    turn
                    for turn in own
                    if entry.voices
                    or f"{turn.speaker}:" not in entry.text
                    or turn.speaker.isupper()
                    or fold(turn.speaker) in listed
                    or uses[turn.speaker] >= HABIT
                ]
    return turns


def _turns(entry: Entry, listed: set[str]) -> list[Turn]:
    """Those of a cue share its time, by the length of their words where that is known."""
    if entry.voices:
        labels = [(voice, voice, number / len(entry.voices)) for number, voice in enumerate(entry.voices)]
    elif _may_have_label(entry.text):
        labels = [
            (name, label["how"] or label["note"] or "", label.start() / len(entry.text))
            for label in _LABEL.finditer(entry.text)
            if fold(name := label["set_off"] or label["name"]) in listed or label["name"] or not _is_sound(label)
        ]
    else:
        return []
    turns = []
    for (label, note, start), (*_, end) in pairwise([*labels, ("", "", 1.0)]):
        name = re.sub(r" ?\(.*", "", label).strip()
        known = fold(name) in listed
        somebody = known or not (_NOBODY.intersection(fold(name).split()) or _EXTRA.search(name))
        if known or not _NO_LABEL.fullmatch(name):
            turns.append(Turn(name, start, end, somebody and not _UNSEEN.search(note.removeprefix(name))))
    return turns


def _is_sound(label: re.Match[str]) -> bool:
    """Such as `[Door opens]`. In `[Joey, softly]` and `[Joey on phone]`, the rest tells how somebody speaks."""
    how = label["how"] or ","
    return bool(_SOUND.fullmatch(label["set_off"])) or not (how.startswith(",") or _UNSEEN.search(how))


def _may_have_label(text: str) -> bool:
    return ":" in text or "[" in text or "(" in text
