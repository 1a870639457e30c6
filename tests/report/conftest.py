import pandas as pd
import pytest


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def put(data):
    """`put(TABLE, column=values)` writes a table of the movie `m`. Columns that are not given are null."""

    def write(table, **columns):
        table.write(data, pd.DataFrame(dict.fromkeys(table.columns) | {"movie": "m"} | columns))

    return write
