"""All that review does to the people of the captions and the cast, for `mentions` and the app alike."""

from typing import NamedTuple

import pandas as pd

from mvad_names.decisions.cast import NewNames, rename, rename_mentions, reviewed_cast
from mvad_names.decisions.mentions import Corrector


class People(NamedTuple):
    """Rows of the tables in `PEOPLE`."""

    mentions: pd.DataFrame
    characters: pd.DataFrame
    portraits: pd.DataFrame
    speakers: pd.DataFrame


def review_people(
    found: People, cast: pd.DataFrame, corrector: Corrector, corrections: pd.DataFrame, names: NewNames
) -> tuple[People, pd.DataFrame]:
    """The people after review, and the `corrections` that match no caption. `cast` holds rows of `CAST`."""
    renamed = rename_mentions(found.mentions, corrector.captions, names)
    portraits, speakers = rename(found.portraits, names), rename(found.speakers, names)
    mentions, unmatched = corrector.correct(renamed, corrections)
    listed = pd.concat([rename(cast, names), portraits, speakers])
    characters = reviewed_cast(rename(found.characters, names), listed, renamed, mentions)
    return People(mentions, characters, portraits, speakers), unmatched
