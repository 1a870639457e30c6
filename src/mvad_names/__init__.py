"""Movies and their captions, turned into a dataset of named characters."""
