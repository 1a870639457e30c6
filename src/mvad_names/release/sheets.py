"""Tables as the CSV-like text that `ingest` reads, and that people open in spreadsheets."""

import pandas as pd


def sheet(rows: pd.DataFrame, delimiter: str = ",") -> str:
    """Text that would pass for a formula, such as the id `-x4Fq`, gets a space before it, which `ingest` drops."""
    text = rows.replace(r"^(?=[=+@-])", " ", regex=True)
    return text.to_csv(sep=delimiter, index=False, lineterminator="\n", float_format="%.10g")
