import cv2
import numpy as np
import pytest
import torch

from mvad_names.files import sha256
from mvad_names.models import siglip
from mvad_names.models.download import hub_file


@pytest.mark.slow
def test_the_towers_give_the_vectors_of_transformers_model_at_any_size():
    from transformers import AutoModel, AutoTokenizer

    for name in ("config.json", "tokenizer_config.json"):
        hub_file(siglip.REPOSITORY, name, siglip.REVISION)
    weights, _ = siglip.siglip_files()
    assert sha256(weights) == siglip.SHA256
    texts = ["A woman in a red coat.", "a man who " + "waves and " * 40]
    ids = AutoTokenizer.from_pretrained(weights.parent)(
        [text.lower() for text in texts], padding="max_length", max_length=64, truncation=True, return_tensors="pt"
    )["input_ids"]
    reference = AutoModel.from_pretrained(weights.parent).requires_grad_(False)
    assert_alike(siglip.embed_texts(texts), reference.text_model(ids))
    for size in ((224, 224), (112, 160)):
        images = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 5, 3), np.uint8), size)[None]
        pixels = torch.tensor(images).permute(0, 3, 1, 2) / 127.5 - 1
        assert_alike(siglip.embed_images(images), reference.vision_model(pixels, interpolate_pos_encoding=True))


def assert_alike(vectors, outputs):
    """To the rounding of 8 bits."""
    expected = torch.nn.functional.normalize(outputs.pooler_output).numpy()
    assert np.vecdot(vectors, expected) == pytest.approx(1, abs=0.02)
