import pytest
import spacy

from mvad_names.errors import UserError
from mvad_names.models import parser


@pytest.fixture
def fetches(tmp_path, monkeypatch):
    """An empty cache, and a download that unpacks a blank model. The first download breaks off."""
    done = []

    async def download(folder):
        (package := folder / "site-packages" / "en_core_web_md").mkdir(parents=True)
        done.append(folder)
        if len(done) == 1:
            raise OSError("connection reset")
        spacy.blank("en").to_disk(package / "en_core_web_md-3.8.0")

    monkeypatch.setattr(parser, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(parser, "_is_installed", lambda: False)
    monkeypatch.setattr(parser, "_download", download)
    return done


def test_a_broken_download_and_a_damaged_copy_are_both_fetched_again(fetches, tmp_path):
    load = parser.load_parser.__wrapped__
    with pytest.raises(UserError, match=r"connection reset.*spacy download"):
        load()
    assert (load().lang, load().lang, len(fetches)) == ("en", "en", 2)
    (tmp_path / "en_core_web_md-3.8.0" / "tokenizer").write_bytes(b"\x85\xa3")
    assert (load().lang, len(fetches)) == ("en", 3)


def test_the_real_model_parses_and_has_word_vectors():
    he, walks = parser.load_parser()("He walks")
    assert (he.dep_, walks.lemma_, walks.vector.shape) == ("nsubj", "walk", (300,))
