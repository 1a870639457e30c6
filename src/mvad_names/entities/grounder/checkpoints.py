"""The weights that MDETR starts from: an official checkpoint, or DETR's and RoBERTa's."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn
lazy from transformers import AutoTokenizer, RobertaConfig, RobertaModel

from mvad_names.entities.grounder.encoders import Encoders, FrozenEncoders, image_network
from mvad_names.entities.grounder.hub import DETR, ROBERTA, model_folder
from mvad_names.entities.grounder.mdetr import MDETR, Shape
from mvad_names.errors import UserError
from mvad_names.models.state import read_state
from mvad_names.params.entities import GrounderSizes

State = dict[str, Tensor]

# A weight that only this backbone has, the deepest first.
BACKBONES = {
    "layer3.22.conv1.weight": "resnet101",
    "layer3.5.conv3.weight": "resnet50",
    "blocks.6.2.conv_pw.weight": "tf_efficientnet_b5",
    "blocks.6.1.conv_pw.weight": "tf_efficientnet_b3",
}
FROM_OFFICIAL = {
    r"^backbone\.0\.body": "encoders.image",
    r"^transformer\.text_encoder": "encoders.text",
    r"^transformer\.resizer\.fc": "text_projection.0",
    r"^transformer\.resizer\.layer_norm": "text_projection.1",
    r"^transformer\.decoder\.norm": "decoder_norm",
    r"^transformer\.(..coder)\.layers": r"\1",
    r"^(..coder\.\d+)\.self_attn": r"\1.own.attention",
    r"^(..coder\.\d+)\.norm1": r"\1.own.norm",
    r"^(..coder\.\d+)\.cross_attn_image": r"\1.cross.attention",
    r"^(..coder\.\d+)\.norm3": r"\1.cross.norm",
    r"^(..coder\.\d+)\.linear1": r"\1.feed.up",
    r"^(..coder\.\d+)\.linear2": r"\1.feed.down",
    r"^(..coder\.\d+)\.norm[24]": r"\1.feed.norm",
    r"^input_proj": "image_projection",
    r"^query_embed\.weight": "queries",
    r"^class_embed": "token_head",
    r"^bbox_embed\.layers\.2": "box_head.4",
    r"^bbox_embed\.layers\.1": "box_head.2",
    r"^bbox_embed\.layers\.0": "box_head.0",
    r"^contrastive_align_projection_image": "query_alignment",
    r"^contrastive_align_projection_text": "token_alignment",
}
DETR_TO_OFFICIAL = {
    r"^model\.backbone\.conv_encoder\.model": "backbone.0.body",
    r"^model\.input_projection": "input_proj",
    r"^model\.query_position_embeddings": "query_embed",
    r"^model\.decoder\.layernorm": "transformer.decoder.norm",
    r"^model\.": "transformer.",
    r"^bbox_predictor": "bbox_embed",
    "self_attn_layer_norm": "norm1",
    "encoder_attn_layer_norm": "norm3",
    "final_layer_norm": "norm4",
    "encoder_attn": "cross_attn_image",
    r"\.fc(\d)": r".linear\1",
}


def starting_model(sizes: GrounderSizes, checkpoint: Path | None, seed: int) -> MDETR:
    """MDETR before fine-tuning. `seed` draws the weights that no pretrained model gives."""
    if checkpoint:
        return load_official(checkpoint, sizes.image_size)
    if sizes.small:
        frozen = _frozen_encoders(sizes.image_size)
        width, layers = sizes.small.width, sizes.small.layers
        shape = Shape(width, 4, 2 * width, layers, layers, sizes.small.queries, dropout=0, anchored=True)
        torch.manual_seed(seed)
        return MDETR(frozen, shape)
    encoders = Encoders(image_network("resnet50"), *_roberta(pretrained=True), sizes.image_size)
    torch.manual_seed(seed)
    model = MDETR(encoders, Shape())
    _load_state(model, _detr_state(), fresh=("encoders.text", "text_projection", "token_", "query_alignment"))
    return model


def load_official(path: Path, short_side: int) -> MDETR:
    """A checkpoint of ashkamath/mdetr, with its averaged weights where it has them. Other heads are ignored."""
    state = _with_our_names(read_state(path))
    backbone = next((name for weight, name in BACKBONES.items() if f"encoders.image.{weight}" in state), None)
    if not backbone or not {"queries", "encoder.0.feed.up.weight"} <= state.keys():
        raise UserError(
            f"{path} is no MDETR checkpoint with a ResNet or EfficientNet backbone; "
            "take one from https://github.com/ashkamath/mdetr."
        )
    (queries, width), inner = state["queries"].shape, len(state["encoder.0.feed.up.weight"])
    depths = [
        sum(bool(re.match(rf"{part}\.\d+\.feed\.up\.bias", key)) for key in state) for part in ("encoder", "decoder")
    ]
    encoders = Encoders(image_network(backbone), *_roberta(pretrained=False), short_side)
    model = MDETR(encoders, Shape(width, Shape.heads, inner, depths[0], depths[1], queries))
    # The checkpoints that were fine-tuned without the alignment loss have no such head.
    _load_state(model, state, fresh=("query_alignment", "token_alignment"))
    return model


@functools.cache
def _frozen_encoders(short_side: int) -> FrozenEncoders:
    """DETR's ResNet-50 less its last block: a finer grid for small pictures."""
    image = image_network("resnet50", stride=16)
    _load_state(image, _rename(_detr_state(), {r"^encoders\.image\.": ""}))
    return FrozenEncoders(image, *_roberta(pretrained=True), short_side)


def _roberta(*, pretrained: bool) -> tuple[nn.Module, object]:
    folder = model_folder(ROBERTA, weights=pretrained)
    if pretrained:
        network = RobertaModel.from_pretrained(folder, add_pooling_layer=False)
    else:
        network = RobertaModel(RobertaConfig.from_pretrained(folder), add_pooling_layer=False)
    return network, AutoTokenizer.from_pretrained(folder)


def _detr_state() -> State:
    state = _rename(read_state(model_folder(DETR) / "model.safetensors"), DETR_TO_OFFICIAL)
    for key in [key for key in state if ".q_proj." in key]:
        parts = [state.pop(key.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        state[key.replace("q_proj.", "in_proj_")] = torch.cat(parts)
    return _with_our_names(state)


def _with_our_names(official: Mapping[str, Tensor]) -> State:
    state = _rename(official, FROM_OFFICIAL)
    # The projection is a 1x1 convolution there.
    return {key: value.flatten(1) if key == "image_projection.weight" else value for key, value in state.items()}


def _rename(state: Mapping[str, Tensor], rules: Mapping[str, str]) -> State:
    """Apply every rule, in order, to every key."""
    return {
        functools.reduce(lambda name, rule: re.sub(rule, rules[rule], name), rules, key): value
        for key, value in state.items()
    }


def _load_state(model: nn.Module, state: State, fresh: tuple[str, ...] = ()) -> None:
    """Load all of the model's weights from `state`; only those under the prefixes `fresh` may be absent."""
    own = {key: value for key, value in model.state_dict().items() if not key.endswith("num_batches_tracked")}
    for key, value in own.items():
        if state[key].shape != value.shape if key in state else not key.startswith(fresh):
            raise UserError(f"The grounder's checkpoint lacks `{key}` or has it in another size; take an official one.")
    model.load_state_dict({key: state[key] for key in own if key in state}, strict=False)
