"""How much a track looks like a verb.

`examples` pairs the tracks' features with the vectors of `verbs`, a `model.Matcher` learns from them, and `scores`
applies it. It is `ridge` regression, or the paper's `network`, which `descent` trains with `losses` on batches
from `sampling`.
"""
