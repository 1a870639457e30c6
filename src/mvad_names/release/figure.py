"""The paper's Figure 2 as SVG: two bar charts, side by side."""

from collections.abc import Iterator

from mvad_names.release.statistics import Histogram

COLOURS = ("#0072b2", "#e69f00", "#009e73")  # Okabe and Ito's, which colour-blind readers tell apart
PANEL, HEIGHT, MARGIN = 480, 300, 16  # pixels
BASELINE, TALLEST = 246, 170


def draw_figure2(histograms: dict[str, Histogram]) -> str:
    left = _panel(histograms["characters"], "Characters", "count for one character")
    right = _panel(histograms["movies"], "Movies", "characters in one movie")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * PANEL} {HEIGHT}" role="img"'
            ' aria-label="Characters by mentions, appearances and tracks; movies by characters"'
            ' font-family="sans-serif" font-size="12" fill="#222" text-anchor="middle">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *left,
            f'<g transform="translate({PANEL})">',
            *right,
            "</g></svg>\n",
        ]
    )


def _panel(histogram: Histogram, title: str, axis: str) -> Iterator[str]:
    slot = (PANEL - 2 * MARGIN) / len(histogram.bins)
    width = 0.86 * slot / len(histogram.series)
    scale = TALLEST / max(1, *(max(counts) for counts in histogram.series.values()))
    yield f'<text x="{MARGIN}" y="26" font-size="15" font-weight="bold" text-anchor="start">{title}</text>'
    for rank, (name, counts) in enumerate(histogram.series.items()):
        key = MARGIN + 110 * rank
        yield f'<rect x="{key}" y="38" width="10" height="10" fill="{COLOURS[rank]}"/>'
        yield f'<text x="{key + 15}" y="47" text-anchor="start">{name}</text>'
        for place, count in enumerate(counts):
            x, top = MARGIN + slot * (place + 0.07) + width * rank, BASELINE - count * scale
            if count:
                size = f'width="{width - 1:.1f}" height="{count * scale:.1f}"'
                yield f'<rect x="{x:.1f}" y="{top:.1f}" {size} fill="{COLOURS[rank]}"/>'
                yield f'<text x="{x + width / 2:.1f}" y="{top - 3:.1f}" font-size="9">{count}</text>'
    yield f'<path d="M{MARGIN} {BASELINE}H{PANEL - MARGIN}" stroke="#888"/>'
    for place, label in enumerate(histogram.bins):
        yield f'<text x="{MARGIN + slot * (place + 0.5):.1f}" y="{BASELINE + 17}">{label}</text>'
    yield f'<text x="{PANEL / 2}" y="{BASELINE + 40}" fill="#555">{axis}</text>'
