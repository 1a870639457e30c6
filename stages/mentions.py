"""Find who each caption mentions and what they do, and apply the reviewers' corrections."""

from pathlib import Path

import pandas as pd

from mvad_names.cache import Cache, pack
from mvad_names.captions.kinds import kinds_in_words
from mvad_names.captions.mentions import (
    CAPTION_KEY,
    casts_of,
    joined,
    keyed,
    parse_movie,
    parse_spans,
    with_pronouns,
    with_someone,
)
from mvad_names.code import fingerprint
from mvad_names.decisions.cast import new_names, rewrites
from mvad_names.decisions.mentions import Corrector
from mvad_names.decisions.people import People, review_people
from mvad_names.files import digest
from mvad_names.parallel import Job
from mvad_names.params.captions import MentionsParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CAPTIONS, CAST, CLIPS, DIALOGUE, KINDS, SOMEONE_CAPTIONS, SPEAKERS
from mvad_names.tables.review import CAST_DECISIONS, MENTION_DECISIONS, PEOPLE, REWRITES, UNMATCHED_MENTIONS, as_found
from mvad_names.tables.source import PORTRAITS

AMBIGUITIES_SHOWN = 5
SECONDS_A_CAPTION = 0.1  # of footage that weighs as much, for a job's time limit


def main(stage: Stage) -> None:
    discover = stage.params(MentionsParams).discover
    captions, portraits = CAPTIONS.read(stage.data), PORTRAITS.read(stage.data)
    casts = casts_of(cast := CAST.read(stage.data))
    of_movie = dict(list(captions.groupby("movie")))
    folders = portraits.groupby("movie")["character"].unique()
    labels = (dialogue := DIALOGUE.read(stage.data)).groupby("movie")["speaker"].unique()

    # An edit may change who any name of its movie means, but the grammar of that caption alone.
    parses, code = Cache(stage.project.cache / "parses"), fingerprint(Path(__file__))
    jobs = []
    for movie in sorted({*map(str, of_movie), *casts, *folders.index}):
        texts = of_movie[movie]["text"].tolist() if movie in of_movie else []
        pictured, speaking = sorted(folders.get(movie, [])), sorted(labels.get(movie, []))
        key = texts, casts.get(movie, []), pictured, discover, speaking
        earlier = (parses.get(digest([code, movie])) or {}).get("mentions")
        jobs.append(Job(movie, f"{movie}/", key, (*key, earlier), len(texts) * SECONDS_A_CAPTION))
    found, characters, ambiguous, speakers = [], [], [], []
    shown: dict[tuple[str, str], str] = {}
    for job, result in stage.map(parse_movie, jobs):
        parses.put(digest([code, job.movie]), pack({"mentions": result["mentions"]}))
        found.append(keyed(result["mentions"], of_movie.get(job.movie, captions)).assign(origin="auto"))
        characters += [(job.movie, character) for character in result["characters"]["character"]]
        shown |= {(job.movie, folder): character for folder, character in result["portraits"].to_numpy()}
        speakers.append(result["speakers"].assign(movie=job.movie))
        ambiguous += [f"{name} in {job.movie} ({fitting})" for name, fitting in result["ambiguous"].to_numpy()]
    parses.prune(spare_bytes=0)

    names = [shown.get(key, key[1]) for key in zip(portraits["movie"], portraits["character"], strict=True)]
    spoken = SPEAKERS.empty()
    if len(dialogue):
        spoken = dialogue.merge(pd.concat(speakers), on=["movie", "speaker"], validate="many_to_one")
    as_written = People(joined(found), with_pronouns(characters, cast), portraits.assign(character=names), spoken)
    people, unmatched = _review(stage, as_written, captions)
    mentions = _with_verbs_of_corrections(stage, people.mentions, captions)

    for table, rows in zip(PEOPLE, people._replace(mentions=mentions), strict=True):
        table.write(stage.data, rows)
    SOMEONE_CAPTIONS.write(stage.data, with_someone(captions, mentions))
    UNMATCHED_MENTIONS.write(stage.data, unmatched)
    stage.metrics(
        mentions=len(mentions),
        named=mentions["character"].count(),
        with_verb=mentions["verb"].count(),
        corrected=(mentions["origin"] == "review").sum(),
        lines_with_speaker=len(people.speakers),
        characters=len(people.characters),
    )
    for sentence in kinds_in_words(KINDS.read(stage.data)):
        stage.note(sentence)
    if not len(mentions):
        stage.note("No caption mentions anybody." if len(captions) else "There are no captions, and so no mentions.")
    if ambiguous:
        examples = "; ".join(ambiguous[:AMBIGUITIES_SHOWN])
        stage.note(
            f"Names that fit several characters ({len(ambiguous)}): {examples}. An alias in cast.csv settles each."
        )
    if len(unmatched):
        stage.note(f"Corrections that match no caption: {len(unmatched)}; see data/{UNMATCHED_MENTIONS.name}.parquet.")


def _review(stage: Stage, found: People, captions: pd.DataFrame) -> tuple[People, pd.DataFrame]:
    """Apply the decisions. The people as they were found are kept for the app."""
    for table, rows in zip(PEOPLE, found, strict=True):
        as_found(table).write(stage.data, rows)
    corrector, names = Corrector(captions, CLIPS.read(stage.data)), new_names(CAST_DECISIONS.read(stage.data))
    people, unmatched = review_people(
        found, CAST.read(stage.data), corrector, MENTION_DECISIONS.read(stage.data), names
    )
    REWRITES.write(stage.data, rewrites(people.mentions, captions, names))
    return people, unmatched


def _with_verbs_of_corrections(stage: Stage, mentions: pd.DataFrame, captions: pd.DataFrame) -> pd.DataFrame:
    """Parse again the captions in which a reviewer has marked a mention."""
    revised = mentions.loc[mentions["origin"] == "review", CAPTION_KEY].drop_duplicates()
    revised = revised.merge(captions, on=CAPTION_KEY, validate="one_to_one")
    numbered = revised.rename_axis("row").reset_index()
    rows = mentions.reset_index().merge(numbered, on=CAPTION_KEY, validate="many_to_one")
    if len(rows):
        spans = [(row, start, end, None) for row, start, end in rows[["row", "start", "end"]].to_numpy().tolist()]
        key = revised["text"].tolist(), spans
        for _, result in stage.map(parse_spans, [Job("", "/", key, key, len(revised) * SECONDS_A_CAPTION)]):
            columns = ["verb", "role", "pronoun"]
            mentions.loc[rows["index"], columns] = result["mentions"][columns].to_numpy()
    return mentions


if __name__ == "__main__":
    run(main)
