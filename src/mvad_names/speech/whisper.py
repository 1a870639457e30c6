"""Whisper (Radford et al., 2022): the words of up to 30 seconds of speech, each with its time."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

lazy import torch
lazy import transformers

from mvad_names.errors import UserError, loading
from mvad_names.files import read_memo
from mvad_names.models.pretrained import quiet_transformers
from mvad_names.speech.audio import RATE, Samples
lazy from mvad_names.models.device import device, precision

MAX_PROMPT_TOKENS = 200  # of the decoder's 448, which leaves enough for 30 seconds of fast speech
TOKENS_A_SECOND = 8  # twice what a fast narrator needs; it ends a decoder that repeats itself
SPARE_TOKENS = 4


class Word(NamedTuple):
    """`text` has its leading space and its punctuation. `time` is the middle of its first token, in seconds."""

    text: str
    time: float


def check_model(folder: Path) -> None:
    if not read_memo(folder / "generation_config.json").get("alignment_heads"):
        raise UserError(f"{folder} is no Whisper model that can time its words, as those of OpenAI on the Hub can.")


class Whisper:
    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        """`names` are shown to it as the text before each window, so that it spells them so."""
        quiet_transformers()
        with loading("Whisper"):
            self._processor = transformers.WhisperProcessor.from_pretrained(folder)
            model = transformers.WhisperForConditionalGeneration.from_pretrained(folder, dtype=precision())
        self._model = model.to(device()).eval()
        self._options = {"language": "en"} if model.generation_config.is_multilingual else {}
        if names:
            prompt = self._processor.get_prompt_ids(f"{', '.join(names)}.", return_tensors="pt")
            self._options["prompt_ids"] = prompt[:MAX_PROMPT_TOKENS].to(device())

    def words(self, samples: Samples) -> list[Word]:
        model, tokenizer = self._model, self._processor.tokenizer
        inputs = self._processor(samples, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True)
        # Times come from the decoder's attention. Left to `generate`, the encoder would keep gigabytes of its own.
        model.set_attn_implementation("sdpa")
        with torch.inference_mode():
            found = model.generate(
                encoder_outputs=model.get_encoder()(inputs.input_features.to(device(), model.dtype)),
                attention_mask=inputs.attention_mask.to(device()),
                max_new_tokens=int(TOKENS_A_SECOND * len(samples) / RATE) + SPARE_TOKENS,
                return_token_timestamps=True,
                force_unique_generate_call=True,
                **self._options,
            )
        tokens, ends = found["sequences"][0].tolist(), found["token_timestamps"][0].tolist()
        places: list[list[int]] = []
        for place in range(tokens.index(model.generation_config.decoder_start_token_id), len(tokens)):
            if tokens[place] < tokenizer.eos_token_id:  # the special tokens come from there on
                if not places or tokenizer.decode([tokens[place]]).startswith(" "):
                    places.append([])
                places[-1].append(place)
        return [
            Word(tokenizer.decode([tokens[place] for place in own]), (ends[own[0] - 1] + ends[own[0]]) / 2)
            for own in places
        ]
