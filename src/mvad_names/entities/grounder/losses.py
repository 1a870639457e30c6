"""MDETR's objective: Hungarian matching, then box, soft token and contrastive alignment losses."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torchvision.ops import box_convert, generalized_box_iou, generalized_box_iou_loss

from mvad_names.entities.grounder.mdetr import Prediction

L1_COEF, GIOU_COEF = 5, 2  # the coefficients are MDETR's
NO_OBJECT_COEF = 0.1


class Target(NamedTuple):
    """The boxes of one image."""

    boxes: Tensor  # (boxes, 4): centre and size, as shares of the image
    spans: Tensor  # (boxes, 256): True at the tokens that name each box


def corners(boxes: Tensor) -> Tensor:
    return box_convert(boxes, "cxcywh", "xyxy")


@torch.no_grad()
def match(prediction: Prediction, targets: Sequence[Target]) -> tuple[Tensor, ...]:
    """The cheapest one-to-one pairing: each pair's image, its query, and its box counted through all targets."""
    boxes, spans = (torch.cat(part) for part in zip(*targets, strict=True))
    owners = torch.repeat_interleave(torch.tensor([len(target.boxes) for target in targets]))
    predicted = prediction.boxes[owners]
    agreement = (prediction.logits.softmax(-1)[owners] @ _spread(spans)[..., None])[..., 0]
    distance = (predicted - boxes[:, None]).abs().sum(-1)
    overlap = generalized_box_iou(corners(boxes)[:, None], corners(predicted))[:, 0]
    costs = (L1_COEF * distance - GIOU_COEF * overlap - agreement).cpu()
    pairs = []
    for image in range(len(targets)):
        own = (owners == image).nonzero()[:, 0]
        rows, queries = linear_sum_assignment(costs[own].numpy())
        pairs += [(image, query, box) for query, box in zip(queries.tolist(), own[rows].tolist(), strict=True)]
    return torch.tensor(pairs, device=boxes.device).unbind(1)


def detection_loss(predictions: Sequence[Prediction], targets: Sequence[Target]) -> Tensor:
    """The sum over all decoder layers, each matched on its own, per box."""
    boxes, spans = (torch.cat(part) for part in zip(*targets, strict=True))
    total = boxes.new_zeros(())
    for prediction in predictions:
        images, queries, chosen = match(prediction, targets)
        predicted = prediction.boxes[images, queries]
        total = total + L1_COEF * (predicted - boxes[chosen]).abs().sum()
        total = total + GIOU_COEF * generalized_box_iou_loss(corners(predicted), corners(boxes[chosen])).sum()

        log_chances = prediction.logits.log_softmax(-1)
        unmatched = log_chances[..., -1].sum() - log_chances[images, queries, -1].sum()
        total = total - (log_chances[images, queries] * _spread(spans[chosen])).sum() - NO_OBJECT_COEF * unmatched

        positives = torch.zeros_like(prediction.alignment, dtype=torch.bool)
        positives[images, queries] = spans[chosen, : positives.shape[-1]]
        total = total + sum(_contrast(prediction.alignment, positives, axis) for axis in (1, 2)) / 2
    return total / len(boxes)


def _spread(spans: Tensor) -> Tensor:
    return spans / spans.sum(-1, keepdim=True).clamp(min=1)


def _contrast(alignment: Tensor, positives: Tensor, axis: int) -> Tensor:
    """InfoNCE of each query against the tokens (axis 2) or of each token against the queries (axis 1)."""
    counts = positives.sum(axis)
    pulled = (alignment * positives).sum(axis) / counts.clamp(min=1)
    return ((alignment.logsumexp(axis) - pulled) * (counts > 0)).sum()
