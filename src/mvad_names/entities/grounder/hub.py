"""The pretrained models of the grounders, from the Hugging Face Hub."""

from pathlib import Path

from mvad_names.models.download import hub_folder
from mvad_names.models.pretrained import quiet_transformers

DETR, ROBERTA = "facebook/detr-resnet-50", "FacebookAI/roberta-base"
SETTINGS = {DETR: ["config.json"], ROBERTA: ["config.json", "tokenizer.json", "tokenizer_config.json"]}


def model_folder(name: str, *, weights: bool = True) -> Path:
    """A folder that transformers can load with no further network call."""
    quiet_transformers()
    return hub_folder(name, *SETTINGS[name], *["model.safetensors"] * weights)
