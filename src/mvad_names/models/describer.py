"""A pretrained video and language model, which finishes a sentence about some frames."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy import torch
lazy import transformers

from mvad_names.models.gpus import network
from mvad_names.models.pretrained import fast_dtype
lazy from mvad_names.models.device import device

MAX_TOKENS = 32  # about 25 words
# It may write no capital and no quotation. So it cannot name an actor, or invent what a sign or a person says.
FORBIDDEN = re.compile(r"[A-Z\"“”\n*]")
ALLOWED = (" TV",)


@network
def describer(folder: Path) -> Callable[[Sequence[NDArray[np.uint8]], str, str], str]:
    """From RGB frames, a question and the first words of the answer, to the rest of that sentence."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    processor = transformers.AutoProcessor.from_pretrained(folder)
    model = transformers.AutoModelForImageTextToText.from_pretrained(folder, dtype=fast_dtype()).to(device()).eval()
    processor.image_processor.do_image_splitting = False  # SmolVLM would look at each frame in 17 tiles
    tokenizer = processor.tokenizer
    pieces = dict(enumerate(tokenizer.batch_decode([[token] for token in range(len(tokenizer))])))
    forbidden = [token for token, piece in pieces.items() if FORBIDDEN.search(piece) and piece not in ALLOWED]
    stops = [token for token, piece in pieces.items() if piece.endswith(".")] + [tokenizer.eos_token_id]

    def finish(frames: Sequence[NDArray[np.uint8]], question: str, opening: str) -> str:
        content = [*({"type": "image"} for _ in frames), {"type": "text", "text": question}]
        messages = [{"role": "user", "content": content}]
        messages.append({"role": "assistant", "content": [{"type": "text", "text": opening}]})
        prompt = processor.apply_chat_template(messages, continue_final_message=True)
        inputs = processor(text=prompt, images=[list(frames)], return_tensors="pt").to(device(), model.dtype)
        with torch.inference_mode():
            tokens = model.generate(
                **inputs, do_sample=False, max_new_tokens=MAX_TOKENS, suppress_tokens=forbidden, eos_token_id=stops
            )
        return tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True).strip()

    return finish
