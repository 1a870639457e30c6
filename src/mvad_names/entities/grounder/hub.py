"""The pretrained models of the grounders, from the Hugging Face Hub."""

from pathlib import Path

lazy from transformers import logging

from mvad_names.models.download import hub_folder

DETR, ROBERTA = "facebook/detr-resnet-50", "FacebookAI/roberta-base"
SETTINGS = {DETR: ["config.json"], ROBERTA: ["config.json", "tokenizer.json", "tokenizer_config.json"]}


def repository(name: str, *, weights: bool = True) -> Path:
    """A folder that transformers can load with no further network call."""
    # Both models are loaded less a head on purpose, which it would report as a fault.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return hub_folder(name, *SETTINGS[name], *["model.safetensors"] * weights)
