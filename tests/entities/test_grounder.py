import argparse
import json
import math

import numpy as np
import pytest
import torch
import torchvision

from mvad_names import boxes
from mvad_names.entities.events import Annotation, Event, Word
from mvad_names.entities.grounder import checkpoints
from mvad_names.entities.grounder.detr import DetrGrounder
from mvad_names.entities.grounder.encoders import Encoded
from mvad_names.entities.grounder.finetune import examples_of, finetune
from mvad_names.entities.grounder.hub import DETR, ROBERTA, model_folder
from mvad_names.entities.grounder.losses import Target, detection_loss, match
from mvad_names.entities.grounder.mdetr import MdetrGrounder, Prediction
from mvad_names.entities.grounder.pixels import pixels
from mvad_names.errors import UserError

LEFT, RIGHT, FAR = (0.25, 0.5, 0.2, 0.2), (0.75, 0.5, 0.2, 0.2), (0.5, 0.1, 0.05, 0.05)
RED, BLUE = (255, 0, 0), (0, 0, 255)


def target(*objects):
    """Each object is a box and its token."""
    spans = torch.nn.functional.one_hot(torch.tensor([token for _, token in objects]), 256).bool()
    return Target(torch.tensor([box for box, _ in objects]), spans)


def event_of(sentence, places_and_boxes):
    tokens = tuple(sentence.split())
    annotations = tuple(Annotation((Word(place, tokens[place]),), 0, box) for place, box in places_and_boxes.items())
    return Event("entities", str(places_and_boxes), "0", "training", tokens=tokens, annotations=annotations)


def corners(found, size):
    return boxes.around(found[..., 1:3], found[..., 3:]) * np.tile(size, 2)


def test_matching_goes_by_box_and_then_by_token():
    logits = torch.zeros(2, 3, 256)
    logits[1, 2, 7] = 9
    prediction = Prediction(logits, torch.tensor([[RIGHT, FAR, LEFT], [LEFT, LEFT, LEFT]]), torch.zeros(2, 3, 8))
    pairs = match(prediction, [target((LEFT, 1), (RIGHT, 2)), target((LEFT, 7))])
    assert torch.stack(pairs, dim=1).tolist() == [[0, 2, 0], [0, 0, 1], [1, 2, 2]]


def test_the_loss_adds_boxes_soft_tokens_and_alignment():
    wide = (0.25, 0.5, 0.4, 0.2)  # L1 0.2 from LEFT, GIoU 0.5
    prediction = Prediction(torch.zeros(1, 2, 256), torch.tensor([[wide, FAR]]), torch.zeros(1, 2, 4))
    expected = 5 * 0.2 + 2 * 0.5 + (1 + 0.1) * math.log(256) + (math.log(4) + math.log(2)) / 2
    assert detection_loss([prediction] * 3, [target((LEFT, 1))]).item() == pytest.approx(3 * expected, rel=1e-5)


def test_boxes_are_clipped_to_the_frame_and_empty_ones_dropped():
    (example,) = examples_of(event_of("cup and dot", {0: (360, -50, 900, 100), 2: (5, 5, 5, 9)}), (720, 400))
    assert (example.boxes.tolist(), example.places) == ([[0.75, 0.125, 0.5, 0.25]], [[0]])


def test_a_file_that_is_no_checkpoint_is_refused_and_not_run(tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    for content in (Payload(), {"model": {"fc.weight": torch.zeros(1)}}, [1]):
        torch.save(content, tmp_path / "file.pth")
        with pytest.raises(UserError, match=r"is no MDETR checkpoint|state dict"):
            checkpoints.load_official(tmp_path / "file.pth", 800)
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_an_official_checkpoint_loads_with_its_averaged_weights(tmp_path, monkeypatch):
    """The names are those of ashkamath/mdetr, whose layers are torch's own under other numbers."""
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    def text_encoder():
        return RobertaModel(
            RobertaConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
        )

    nn, tokenizer = torch.nn, AutoTokenizer.from_pretrained(model_folder(ROBERTA, weights=False))
    monkeypatch.setattr(checkpoints, "_roberta", lambda pretrained: (text_encoder(), tokenizer))
    decoder = nn.TransformerDecoderLayer(32, 8, 48)
    parts = {
        "backbone.0.body": torchvision.models.resnet101(),
        "transformer.text_encoder": text_encoder(),
        "transformer.resizer.fc": nn.Linear(16, 32),
        "transformer.resizer.layer_norm": nn.LayerNorm(32),
        "transformer.encoder.layers.0": nn.TransformerEncoderLayer(32, 8, 48),
        "transformer.decoder.layers.0.cross_attn_image": decoder.multihead_attn,
        **{
            f"transformer.decoder.layers.0.{name}": getattr(decoder, name)
            for name in ("self_attn", "linear1", "linear2")
        },
        **{f"transformer.decoder.layers.0.norm{number}": nn.LayerNorm(32) for number in (1, 3, 4)},
        "transformer.decoder.norm": nn.LayerNorm(32),
        "input_proj": nn.Conv2d(2048, 32, 1),
        "query_embed": nn.Embedding(5, 32),
        "class_embed": nn.Linear(32, 256),
        "bbox_embed.layers": nn.ModuleList([nn.Linear(32, 32), nn.Linear(32, 32), nn.Linear(32, 4)]),
    }
    state = {f"{name}.{key}": value for name, part in parts.items() for key, value in part.state_dict().items()}
    averaged = state | {"bbox_embed.layers.2.weight": torch.zeros(4, 32), "bbox_embed.layers.2.bias": torch.zeros(4)}
    torch.save({"model": state, "model_ema": averaged, "args": argparse.Namespace(output_dir=tmp_path)}, tmp_path / "f")
    model = checkpoints.load_official(tmp_path / "f", 64).eval()
    prediction = model(model.encoders.feature_maps([torch.randn(3, 64, 64)]), model.encoders.texts([["cup"]]))[-1]
    assert prediction.boxes.tolist() == [[[0.5] * 4] * 5]
    assert torch.equal(model.decoder[0].cross.attention.in_proj_weight, decoder.multihead_attn.in_proj_weight)

    del state["transformer.decoder.layers.0.norm4.bias"]
    torch.save({"model": state}, tmp_path / "f")
    with pytest.raises(UserError, match="lacks"):
        checkpoints.load_official(tmp_path / "f", 64)


@pytest.mark.slow
def test_the_paper_s_grounder_starts_as_detr_and_takes_a_step(shipped, picture, tmp_path):
    from transformers import DetrForObjectDetection

    sizes = shipped.paper.grounder
    assert (sizes.seeds, sizes.epochs, sizes.batch_size) == (7, 5, 2)
    model, jpeg = checkpoints.starting_model(sizes, None, 0).eval(), picture(128, 128, {RED: (20, 30, 80, 90)})
    with torch.no_grad():
        no_text = Encoded(torch.zeros(1, 0, 768), torch.zeros(1, 0, dtype=torch.bool))
        ours = model(model.encoders.feature_maps([pixels(jpeg, 128)]), no_text)[-1].boxes
        theirs = DetrForObjectDetection.from_pretrained(model_folder(DETR))(pixels(jpeg, 128)[None]).pred_boxes
    assert torch.allclose(ours, theirs, atol=1e-4)

    watched = [
        model.encoders.image.layer4[0].conv1.weight,
        model.encoders.text.embeddings.LayerNorm.bias,
        model.queries,
    ]
    watched += [model.encoders.image.conv1.weight, model.encoders.image.layer4[0].bn1.running_mean]
    before = [weight.clone() for weight in watched]
    examples = examples_of(event_of("a box", {1: (20, 30, 80, 90)}), (128, 128))
    finetune(model, examples, lambda *_: jpeg, sizes.model_copy(update={"epochs": 1}), 0, tmp_path / "step")
    assert [not torch.equal(old, new.cpu()) for old, new in zip(before, watched, strict=True)] == [True] * 3 + [
        False
    ] * 2


@pytest.mark.slow
def test_the_small_grounder_learns_which_word_means_which_box(shipped, picture, tmp_path):
    def scene(number):
        random = np.random.default_rng(number)
        lefts, tops = random.permutation([0, 64]) + random.integers(0, 20, 2), random.integers(10, 30, 2)
        cup, ball = ((x, y, x + 40, y + 40) for x, y in zip(lefts.tolist(), tops.tolist(), strict=True))
        sentence, places = [("a cup and a ball", (1, 4)), ("the ball hits one tiny cup", (5, 1))][number % 2]
        return event_of(sentence, dict(zip(places, (cup, ball), strict=True))), picture(128, 72, {RED: cup, BLUE: ball})

    sizes = shipped.demo.grounder.model_copy(update={"image_size": 72, "epochs": 30})
    model, training = checkpoints.starting_model(sizes, None, 0), dict(map(scene, range(32)))
    words, tokenizer = ["a", "unicyclist", "waves"], model.encoders.tokenizer
    ids = torch.tensor(tokenizer(" ".join(words))["input_ids"])
    assert [tokenizer.decode(ids[span[: len(ids)]]).strip() for span in model.encoders.spans(words)] == words
    examples = [example for event in training for example in examples_of(event, (128, 72))]
    finetune(model, examples, lambda event, _: training[event], sizes, 0, tmp_path / "run")
    overlaps = []
    for event, jpeg in map(scene, range(100, 108)):
        found = MdetrGrounder(model).ground([jpeg], event.tokens, [own.words[0] for own in event.annotations])
        overlaps += boxes.iou(corners(found[0], (128, 72)), [own.box for own in event.annotations]).tolist()
    assert np.mean(np.array(overlaps) > 0.5) >= 0.8


@pytest.mark.slow
def test_detr_boxes_a_word_by_its_name(shared_data):
    grounder, folder = DetrGrounder(), shared_data / "entities/coco"
    assert grounder.classes("kitten") == grounder.classes("cat") != grounder.classes("dog")
    assert grounder.classes("dog", "hot") != grounder.classes("dog")
    assert [grounder.classes(word) for word in ("hand", "fire", "bridge", "box")] == [[]] * 4
    photo = json.loads((folder / "annotations.json").read_text())[0]
    found = grounder.ground([(folder / photo["file"]).read_bytes()], ["man", "joy"], [Word(0, "man"), Word(1, "joy")])
    assert boxes.iou(corners(found[0, 0], (640, 427)), photo["objects"][2]["box"]) > 0.5
    assert found[0, 1].tolist() == [0, 0.5, 0.5, 1, 1]
