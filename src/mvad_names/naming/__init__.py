"""From faces and captions to names, in four steps.

identity/     who each face is                              `annotate`, and the review app
matcher/      how much a track looks like a verb            `train`
decision/     who a mention means, from those and more      `train` weighs the cues, `name` applies them
evaluation/   how often that is right, beside baselines     `evaluate`, and the paper's Table 2

All four work on a `movies.Movie`: one movie's tables, joined.
"""
