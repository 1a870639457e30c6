"""Entities Object Localization: write a caption for an event, and box the objects that it names."""
