"""The edge that `stages/` and the commands share: the only part of the library that knows DVC and `data/`."""
