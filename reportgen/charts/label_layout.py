"""Place labels so that none overlaps another or leaves the frame. All views of a chart are laid out at once."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.charts.theme import LABEL_SIZE

_HEIGHT = LABEL_SIZE + 3
_ABOVE_BASELINE = LABEL_SIZE - 0.5
# Offsets from the anchor to the text's baseline, and the share of the text that lies left of that point.
_SLOTS = np.array(
    [
        *[(7, 4, 0), (-7, 4, 1), (0, -8, 0.5), (0, 16, 0.5), (4, -5, 0), (-4, -5, 1), (4, 13, 0), (-4, 13, 1)],
        *[(-12, -8, 0), (12, -8, 1), (-12, 17, 0), (12, 17, 1), (0, -21, 0.5), (0, 29, 0.5), (14, -21, 1), (14, 29, 1)],
    ]
)
NEAR_SLOTS, ALL_SLOTS = 8, len(_SLOTS)
_MISLEADING = 4  # costs as much as covering 16 points
UNLABELLED, HIDDEN = ".", " "
_CODES = "0123456789abcdef"
SLOT_VALUES = {
    "slotX": _SLOTS[:, 0].tolist(),
    "slotY": _SLOTS[:, 1].tolist(),
    "slotCodes": _CODES,
    "slotAlign": [{0: "left", 1: "right"}.get(share, "center") for share in _SLOTS[:, 2].tolist()],
}


class LabelLayout:
    """Greedy: each label takes its best free slot, or is dropped. So give the important ones first."""

    def __init__(self, size: tuple[int, int], obstacles: Floats) -> None:
        """`obstacles` are points that labels should rather not cover: views x points x 2, in pixels."""
        self._size = size
        self._obstacles = obstacles.astype(np.float32)
        self._taken = np.empty((len(obstacles), 0, 4), np.float32)

    def reserve(self, left: float, top: float, right: float, bottom: float) -> None:
        """Keep labels off other text, in every view."""
        box = np.broadcast_to(np.array([left, top, right, bottom], np.float32), (len(self._taken), 1, 4))
        self._taken = np.concatenate([self._taken, box], axis=1)

    def place(self, anchors: Floats, widths: Floats, slots: int, outward: Floats | None = None) -> Ints:
        """A slot, or -1, for each of views x labels. `outward` is the direction that each label prefers."""
        dx, dy, share = _SLOTS[:slots].T
        chosen = np.full(widths.shape, -1)
        views = np.arange(len(anchors))
        x, y = self._obstacles[:, None, :, 0], self._obstacles[:, None, :, 1]
        ax, ay = anchors.astype(np.float32).transpose(2, 0, 1)[:, :, None]
        for label in range(widths.shape[1]):
            width = widths[:, label, None]
            left = anchors[:, label, 0, None] + dx - share * width
            top = anchors[:, label, 1, None] + dy - _ABOVE_BASELINE
            boxes = np.stack([left - 1, top, left + width + 1, top + _HEIGHT], axis=2).astype(np.float32)
            x0, y0, x1, y1 = (boxes[:, :, edge, None] for edge in range(4))
            other = self._taken[:, None]
            collides = (x0 < other[..., 2]) & (x1 > other[..., 0]) & (y0 < other[..., 3]) & (y1 > other[..., 1])
            inside = (boxes[..., :2] >= 0).all(axis=2) & (boxes[..., 2:] <= self._size).all(axis=2)
            covered = np.count_nonzero((x > x0 - 2) & (x < x1 + 2) & (y > y0 - 1) & (y < y1 + 1), axis=2)
            cost = np.sqrt(covered) + np.arange(slots) * 0.06 + (np.arange(slots) >= 12)
            # A label that lies nearer to another item than to its own would be read as that one's.
            gaps = (ax - ax.clip(x0, x1)) ** 2 + (ay - ay.clip(y0, y1)) ** 2
            cost += _MISLEADING * (gaps.min(axis=2) < gaps[..., label] - 1)
            if outward is not None:
                direction = np.array([(0.5 - share) * 2, (dy - 4) / 12])
                cost -= 1.2 * outward[:, label] @ (direction / np.linalg.norm(direction, axis=0))
            cost[collides.any(axis=2) | ~inside] = np.inf
            best = cost.argmin(axis=1)
            fits = np.isfinite(cost[views, best])
            chosen[fits, label] = best[fits]
            placed = np.where(fits[:, None], boxes[views, best], np.nan)
            self._taken = np.concatenate([self._taken, placed[:, None]], axis=1)
        return chosen


def encoded(items: Ints, slots: Ints) -> dict[int, str]:
    """For each item, one character a view: its slot, or that it has no label or is not drawn at all."""
    distinct, place = np.unique(items, return_inverse=True)
    table = np.full((len(distinct), len(items)), HIDDEN)
    table[place.reshape(items.shape), np.arange(len(items))[:, None]] = np.array([*_CODES, UNLABELLED])[slots]
    return {item: "".join(row) for item, row in zip(distinct.tolist(), table.tolist(), strict=True)}
