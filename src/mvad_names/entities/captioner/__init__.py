"""Caption generation: the concept predictor and UMPM."""
