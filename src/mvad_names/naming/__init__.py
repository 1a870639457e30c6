"""From mentions to faces: whom each SOMEONE means.

`people` joins a clip's faces by who they are, `candidates` measures the `cues` of each, `decide` sums them by the
coefficients that `learn` found, and `fill` writes the sure names. `phrases` and `pictures` give the cue of the
words, `matcher/` that of the verb, and `evaluation/` measures it all beside baselines. They all work on a
`movies.Movie`: one movie's tables, joined.
"""
