"""Pretrained models: where their weights come from, and running them on the device at hand."""
