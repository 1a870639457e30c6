"""A pretrained video and language model, which finishes a sentence about some frames."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
lazy import torch
lazy import transformers

from mvad_names.models.gpus import network
from mvad_names.models.pretrained import pretrained_folder, quiet_transformers
lazy from mvad_names.models.device import device, precision

MAX_TOKENS = 24  # about 20 words; the longer it goes on, the more it makes up
# It may write no capital and no quotation. So it cannot name an actor, or invent what a sign or a person says.
FORBIDDEN = re.compile(r"[A-Z\"“”\n*]| '")
ALLOWED = (" TV",)

Frames = Sequence[NDArray[np.uint8]]
Tokens = list[tuple[str, float]]
"""The text of each token, and the chance that the model gave it."""


@network
def describer(name: str) -> Callable[[Sequence[Frames], str, str], list[Tokens]]:
    """From some clips' RGB frames, a question and the first words of the answer, to the rest of each sentence."""
    folder = pretrained_folder(name)
    quiet_transformers()
    processor = transformers.AutoProcessor.from_pretrained(folder, padding_side="left")
    model = transformers.AutoModelForImageTextToText.from_pretrained(folder, dtype=precision()).to(device()).eval()
    if tile := getattr(processor.image_processor, "max_image_size", None):  # SmolVLM would cut a frame into 17
        processor.image_processor.size, processor.image_processor.do_image_splitting = tile, False
    tokenizer = processor.tokenizer
    pieces = tokenizer.batch_decode([[token] for token in range(len(tokenizer))], skip_special_tokens=True)
    forbidden = [token for token, piece in enumerate(pieces) if FORBIDDEN.search(piece) and piece not in ALLOWED]
    stops = [token for token, piece in enumerate(pieces) if piece.endswith(".")] + [tokenizer.eos_token_id]

    def finish(clips: Sequence[Frames], question: str, opening: str) -> list[Tokens]:
        prompts = [
            processor.apply_chat_template(_chat(len(own), question, opening), continue_final_message=True)
            for own in clips
        ]
        inputs = processor(text=prompts, images=list(map(list, clips)), padding=True, return_tensors="pt")
        with torch.inference_mode():
            found = model.generate(
                **inputs.to(device(), model.dtype),
                do_sample=False,
                max_new_tokens=MAX_TOKENS,
                suppress_tokens=forbidden,
                eos_token_id=stops,
                return_dict_in_generate=True,
                output_logits=True,
            )
        tokens = found.sequences[:, -len(found.logits) :]
        chances = torch.stack(found.logits, dim=1).softmax(-1).take_along_dim(tokens[..., None], dim=-1)[..., 0]
        return [
            [(pieces[token], chance) for token, chance in zip(*row, strict=True) if pieces[token]]
            for row in zip(tokens.tolist(), chances.tolist(), strict=True)
        ]

    return finish


def _chat(frames: int, question: str, opening: str) -> list[dict[str, object]]:
    return [
        {"role": "user", "content": [*[{"type": "image"}] * frames, {"type": "text", "text": question}]},
        {"role": "assistant", "content": [{"type": "text", "text": opening}]},
    ]
