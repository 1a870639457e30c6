"""How much a track looks like a verb.

`examples` pairs the tracks' features with the vectors of `verbs`, and a `model.Matcher` learns from them: by `ridge`
regression, or as the paper's `network`, which `descent` trains with `losses` on batches from `sampling`.
"""
