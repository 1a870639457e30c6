"""Object grounding: MDETR, the training-free DETR grounder and IoU voting."""
