"""Who a mention means.

`cues` measures the `people` in view and the characters, and `decide` sums the cues by the `weights` that `learn` found.
`fill` does so for the source's bare mentions, and `new_mentions` for those of generated captions.
"""
