import cv2
import numpy as np
import pytest
import torch

from mvad_names.files import sha256
from mvad_names.models import siglip
from mvad_names.models.download import hub_file
from mvad_names.video.frame import resize


@pytest.mark.slow
def test_the_towers_give_the_vectors_of_transformers_model_and_near_ones_of_smaller_pictures(shared_data):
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
    photos = [cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for path in sorted(shared_data.glob("entities/coco/*.jpg"))]
    whole, small = (np.stack([resize(photo, (side, side)) for photo in photos[:2]]) for side in (224, 160))
    expected = reference.vision_model(torch.tensor(whole).permute(0, 3, 1, 2) / 127.5 - 1)
    assert_alike(siglip.embed_images(whole), expected)
    assert_alike(siglip.embed_images(small), expected, 0.15)


def assert_alike(vectors, outputs, error=0.02):
    """By default, to the rounding of 8 bits."""
    expected = torch.nn.functional.normalize(outputs.pooler_output).numpy()
    assert np.vecdot(vectors, expected) == pytest.approx(1, abs=error)
