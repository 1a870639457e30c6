"""From a description track to timed captions."""
