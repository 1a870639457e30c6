"""The card and the Croissant file, judged by the libraries that they are written for."""

import json
import re
import socket

import pytest

import mvad_names
from mvad_names.release.export import export
from mvad_names.tables import captions
from mvad_names.tables.release import TABLES


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise AssertionError("a library reached for the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setenv("CROISSANT_CACHE", str(tmp_path / "croissant"))


@pytest.fixture
def load_dataset(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return lambda root, *config: datasets.load_dataset(str(root), *config, cache_dir=str(tmp_path / "hub"))


def test_datasets_loads_the_captions_by_split(packed, load_dataset):
    loaded = load_dataset(packed)
    assert {name: len(rows) for name, rows in loaded.items()} == {"train": 2, "val": 1, "test": 1}
    example = loaded["test"][0]
    assert (example["someone"], example["in_view"]) == ("SOMEONE follows SOMEONE.", ["Ana", "Bo"])
    assert example["mentions"] == [
        {"start": 0, "end": 2, "character": "Bo", "verb": "act", "tracks": ["HEIST/HEIST_DVS2/0/32"]},
        {"start": 11, "end": 18, "character": None, "verb": "act", "tracks": []},
    ]
    assert len(load_dataset(packed, "boxes")["full"]) == 36 + 16 + 48 + 16 + 64


def test_datasets_loads_a_release_with_an_empty_split(repack, load_dataset):
    root = repack((captions.SPLIT, lambda rows: rows.replace({"split": {"val": "train"}})))
    assert {name: len(rows) for name, rows in load_dataset(root).items()} == {"train": 3, "test": 1}


def test_the_card_of_a_release_with_no_splits_shows_how_to_load_a_table(repack, load_dataset):
    root = repack((captions.SPLIT, lambda rows: rows[:0]))
    assert 'load_dataset("path/to/this/folder", "clips")' in (root / "README.md").read_text(encoding="utf-8")
    assert len(load_dataset(root, "clips")["full"]) == 5


def test_datasets_does_not_serve_an_earlier_release_from_its_cache(packed, repack, load_dataset):
    again = repack((captions.SOMEONE_CAPTIONS, lambda rows: rows.assign(text=rows.text.str.upper())))
    assert again.name == packed.name
    assert [load_dataset(root)["val"][0]["text"] for root in (packed, again)] == ["Max leaves.", "MAX LEAVES."]


def test_mlcroissant_validates_the_metadata_and_reads_records_by_it(packed):
    import mlcroissant

    dataset = mlcroissant.Dataset(packed / "croissant.json")  # raises on any error
    assert (dataset.metadata.name, dataset.metadata.version) == ("heists", "1.2.0")
    assert [record_set.id for record_set in dataset.metadata.record_sets] == list(TABLES)
    labels = [record["trajectories/label"].decode() for record in dataset.records("trajectories")]
    assert sorted(labels) == ["Ana", "Ana", "Bo", 'Zoë "Z" & Co', "unknown", "wrong"]


def test_croissant_says_who_published_the_dataset_where_and_when_if_the_parameters_do(packed, repack):
    import mlcroissant

    stated = {"url": "https://example.org/heists", "creator": "A lab", "published": "2026-12-31"}
    found = mlcroissant.Dataset(repack(**stated) / "croissant.json").metadata
    assert [found.url, found.creators[0].name, found.date_published.date().isoformat()] == list(stated.values())
    assert not {"url", "creator", "datePublished"} & json.loads((packed / "croissant.json").read_bytes()).keys()


def test_datasets_loads_a_blind_export(packed, tmp_path, load_dataset):
    export(mvad_names.load(packed), tmp_path / "blind", "blind")
    loaded = load_dataset(tmp_path / "blind")
    assert [loaded[split][0]["text"] for split in ("train", "val")] == ["Zoë sits.", "SOMEONE leaves."]


def test_the_card_documents_every_column_and_counts_the_reviewed_labels(packed):
    card = re.sub(" +", " ", (packed / "README.md").read_text(encoding="utf-8"))
    for name, entry in TABLES.items():
        section = card.partition(f"### {name}\n")[2].partition("###")[0]
        assert all(f"| `{column}` |" in section for column in entry.table.columns)
    assert "| automatically | 1 | 1 | 0 |\n| by 1 reviewer | 1 | 0 | 1 |\n| by 2 reviewers | 2 | 0 | 0 |" in card


def test_the_card_lists_the_movies_and_their_names_stay_text(packed):
    card = re.sub(" +", " ", (packed / "README.md").read_text(encoding="utf-8"))
    assert "| Café \\<1\\> | 1 | 1 | 0 | 2 | 1 | 2 | 2 | 4 |\n| HEIST | 1 | 0 | 1 |" in card
