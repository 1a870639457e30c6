import numpy as np
import pytest
lazy import transformers

from mvad_names.models.minilm import REPOSITORY, embed_sentences


@pytest.mark.slow
def test_minilm_from_its_tensors_is_the_hubs_model():
    sentences = ["to walk", "to pick up", "to sip", "to gesticulate"]
    found = embed_sentences(sentences)
    tokenizer = transformers.AutoTokenizer.from_pretrained(REPOSITORY)
    reference = transformers.AutoModel.from_pretrained(REPOSITORY).requires_grad_(False)
    for sentence, vector in zip(sentences, found, strict=True):
        expected = reference(**tokenizer(sentence, return_tensors="pt")).last_hidden_state[0].mean(0).numpy()
        np.testing.assert_allclose(vector, expected / np.linalg.norm(expected), atol=1e-4)
