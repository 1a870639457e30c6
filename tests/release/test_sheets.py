import csv

import pandas as pd

from mvad_names.project.supplied import read_pins
from mvad_names.release.sheets import sheet
from mvad_names.source.scan import SourceFile
from mvad_names.tables.captions import SPLIT


def test_no_cell_of_a_releases_pins_is_a_formula_and_each_still_pins_its_clip(repack):
    clips = pd.DataFrame({"movie": "HEIST", "clip": ["+1", "-x4Fq", "=1+1", "@a", "a-b"], "split": "test"})
    path = repack((SPLIT, lambda _: clips)) / "split.csv"
    cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    pins, absent = read_pins([SourceFile(path, path.name, None)], clips)
    assert (pins["clip"].tolist(), absent) == (clips["clip"].tolist(), 0)


def test_negative_numbers_stay_numbers():
    assert sheet(pd.DataFrame({"video": ["-a"], "x_min": [-2.5]})) == "video,x_min\n -a,-2.5\n"
