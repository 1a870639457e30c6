import os
import unicodedata

import pytest

from mvad_names.errors import UserError
from mvad_names.source.scan import portrait_folder, scan
from mvad_names.source.videos import video_id


def put(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("x")


def test_files_are_told_apart_and_litter_is_passed_over(tmp_path):
    put(tmp_path, "M/a.MP4", "M/video/M_00.01.02.003.avi", "M/captions.tsv", "M/portraits/Ann/1.JPG", "split.csv")
    put(tmp_path, "M/.DS_Store", "M/._a.MP4", "M/Thumbs.db", "__MACOSX/M/a.mp4", ".git/x.mp4", "M/~$cast.csv")
    listing = scan(tmp_path)
    assert [(file.movie, video_id(file)) for file in listing.videos] == [("M", "a"), ("M", "M_00.01.02.003")]
    assert [file.name for file in listing.texts] == ["M/captions.tsv"]
    assert [file.name for file in listing.portraits] == ["M/portraits/Ann/1.JPG"]
    assert [(file.name, file.movie) for file in listing.splits] == [("split.csv", None)]
    assert not listing.skipped


def test_links_are_followed_but_not_in_circles(tmp_path):
    put(tmp_path, "disk/film/a.mp4", "disk/b.mp4")
    (source := tmp_path / "source").mkdir()
    (source / "M").symlink_to(tmp_path / "disk/film")
    (source / "M/b.mp4").symlink_to(tmp_path / "disk/b.mp4")
    (source / "M/gone.mp4").symlink_to(tmp_path / "nothing")
    (source / "M/up").symlink_to(source)
    os.mkfifo(source / "M/pipe.mp4")
    listing = scan(source)
    assert [file.name for file in listing.videos] == ["M/a.mp4", "M/b.mp4"]
    assert [skip[1:3] for skip in listing.skipped] == [
        ("M/gone.mp4", "a link to nothing"),
        ("M/pipe.mp4", "not a regular file"),
    ]


def test_ids_spell_accents_one_way_and_paths_still_open(tmp_path):
    put(tmp_path, unicodedata.normalize("NFD", 'Amélie\'s "cut"/scène 1.mkv'))
    (file,) = scan(tmp_path).videos
    assert (file.movie, video_id(file)) == ('Amélie\'s "cut"', "scène 1")
    assert (tmp_path / file.name).is_file()


def test_a_misplaced_file_is_reported_with_its_cause(tmp_path):
    put(tmp_path, "film.mp4", "M/a.mp4", "M/portraits/Ann.jpg")
    causes = {skip.file: skip.cause for skip in scan(tmp_path).skipped}
    assert "movie's folder" in causes["film.mp4"]
    assert "portraits/<character>/" in causes["M/portraits/Ann.jpg"]


@pytest.mark.parametrize(
    ("names", "movies"),
    [
        (["film.mp4", "film.srt"], {"Films"}),
        (["film.mp4", "Extras/trailer.mp4"], {"Films"}),
        (["cast.csv", "Season 1/e1.mp4", "Season 2/e1.mp4"], {"Films"}),
        (["A/cast.csv", "A/a.mp4", "B/b.mp4", "stray.mp4"], {"A", "B"}),
    ],
)
def test_one_movies_folder_is_told_from_a_shelf(tmp_path, names, movies):
    put(source := tmp_path / "Films", *names)
    videos = scan(source).videos
    assert {file.movie for file in videos} == movies
    assert all((source / file.name).is_file() for file in videos)


def test_a_film_takes_what_is_its_own_and_no_other_video(tmp_path):
    own = ["Subs/e1/English.srt", "captions.tsv", "cast.csv", "e1 - AD.vtt", "e1.en.srt"]
    others = ["e10.mp4", "e10.srt", "e1.part2.mp4", "e1.part2.srt", "Subs/e10/English.srt", "taxes.csv", "M/e1.mp4"]
    put(tmp_path, "e1.mp4", "portraits/Ann/1.jpg", *own, *others)
    listing = scan(tmp_path / "e1.mp4")
    assert [(file.movie, file.name) for file in listing.videos] == [("e1", "e1.mp4")]
    assert [file.name for file in listing.texts] == own
    assert [portrait_folder(file) for file in listing.portraits] == ["Ann"]
    assert not listing.skipped


def test_a_file_servers_bins_and_thumbnails_are_passed_over(tmp_path):
    put(
        tmp_path,
        "#recycle/a.mp4",
        "@Recycle/a.mp4",
        "#snapshot/M/a.mp4",
        "M/.@__thumb/a.mp4",
        "M/a.mp4",
        "#Alive/a.mp4",
    )
    assert [file.name for file in scan(tmp_path).videos] == ["#Alive/a.mp4", "M/a.mp4"]


def test_a_title_may_begin_with_a_dot(tmp_path):
    put(tmp_path, "...And Justice for All/a.mp4", ".45/a.mp4", ".Trashes/a.mp4")
    assert [file.movie for file in scan(tmp_path).videos] == ["...And Justice for All", ".45"]


def test_a_missing_source_says_what_to_set(tmp_path):
    with pytest.raises(UserError, match="Set `source`"):
        scan(tmp_path / "nowhere")
