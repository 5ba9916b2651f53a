"""A record as an element of a page, and back. Reading one runs nothing from it."""

import base64
import hashlib
import json
import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.arrays import nested
from reportgen.errors import ReportgenError
from reportgen.results import Record

FORMAT = 1
# Shorter arrays and lists stay readable JSON.
_BINARY_FROM, _DEFLATED_FROM = 2000, 500
_KINDS = ("<i4", "<i8", "<f4", "<f8")  # an array takes the first that holds it exactly
_MOST_UNPACKED = 1 << 30
_ELEMENT = re.compile(r'<script type="application/json" id="reportgen-record" data-sha256="(\w+)">([^<]*)</script>')
# In the page, a style sheet gives labels this white edge.
_HALO = "<style>.mark-text text { paint-order: stroke; stroke: #fff; stroke-width: 2.5px }</style>"
_SEAL = '<meta name="reportgen-sha256" content="'
_AGAIN = "Fetch a fresh copy, or build it again from its data."


def is_report(start: bytes) -> bool:
    return b'<meta name="generator" content="reportgen">' in start


def to_element(record: Record) -> str:
    text = _dumps(_packed(record)).replace("<", "\\u003c")
    digest = hashlib.sha256(text.encode()).hexdigest()
    return f'<script type="application/json" id="reportgen-record" data-sha256="{digest}">{text}</script>'


def sealed(page: bytes) -> bytes:
    """With a checksum of the whole page in its head."""
    return page.replace(_SEAL.encode() + b'"', f'{_SEAL}{_digest(page)}"'.encode(), 1)


def is_sealed(page: str) -> bool:
    return _SEAL in page[:2048]


def was_edited(page: bytes) -> bool:
    seal = re.search(f'(?<={_SEAL})[^"]*'.encode(), page[:2048])
    return seal is not None and seal[0].decode() != _digest(page[: seal.start()] + page[seal.end() :])


def _digest(page: bytes) -> str:
    # Git and mail programs may change the line ends, which changes nothing that is shown.
    return hashlib.sha256(page.replace(b"\r", b"")).hexdigest()


def as_saved(record: Record) -> Record:
    """What a page would give back: plain lists in place of arrays."""
    return dict(json.loads(_dumps(_packed(record)), object_hook=_unpacked))


def _dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _packed(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.size >= _BINARY_FROM:
        with np.errstate(over="ignore"):
            kind = next(kind for kind in _KINDS if np.can_cast(value.dtype, kind, "same_kind") and _fits(value, kind))
        return {"$array": [kind, value.shape, base64.b64encode(value.astype(kind).tobytes()).decode()]}
    if isinstance(value, np.ndarray):
        return nested(value)
    if isinstance(value, list | dict) and len(value) > _DEFLATED_FROM:
        # Collections this long hold only plain values, and repeat themselves.
        return {"$deflate": base64.b64encode(zlib.compress(_dumps(value).encode(), 1)).decode()}
    if isinstance(value, dict):
        # Keys may be column names, so ours are told from them by a single dollar sign.
        return {"$" * key.startswith("$") + key: _packed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_packed(each) for each in value]
    return None if value != value else value.item() if isinstance(value, np.generic) else value


def _fits(array: Any, kind: str) -> bool:
    return np.array_equal(array.astype(kind), array, equal_nan=True)


def _unpacked(mapping: dict[str, Any]) -> Any:
    if "$array" in mapping:
        kind, shape, text = mapping["$array"]
        if kind not in _KINDS:
            raise ValueError(kind)
        return nested(np.frombuffer(base64.b64decode(text), kind).reshape(shape))
    if "$deflate" in mapping:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(mapping["$deflate"]), _MOST_UNPACKED))
    return {key.removeprefix("$"): each for key, each in mapping.items()}


def read_report(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ReportgenError(f"{path}: {error.strerror}. Give the path of a report.") from None


def from_page(page: str, name: str) -> Record:
    match = _ELEMENT.search(page)
    if not match and not is_report(page[:2048].encode()):
        raise ReportgenError(f"{name} is not a reportgen report. Give the HTML file that reportgen wrote.")
    if not match or "</html>" not in page[match.end() :]:
        raise ReportgenError(f"{name} is damaged: it is cut short, or its record was removed. {_AGAIN}")
    # Before the checksum, because a later format may compute that otherwise.
    written = re.match(r'\{"format":\s*(\d{1,9})', match[2])
    if written and int(written[1]) > FORMAT:
        raise ReportgenError(
            f"{name} is in record format {written[1]}, which is newer than this version reads ({FORMAT}). "
            "Upgrade reportgen."
        )
    if not written or hashlib.sha256(match[2].encode()).hexdigest() != match[1]:
        raise ReportgenError(f"{name} is damaged: its record does not match its checksum. {_AGAIN}")
    try:
        record: Record = json.loads(match[2], object_hook=_unpacked)
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise ReportgenError(f"{name} is damaged: its record cannot be decoded. {_AGAIN}") from None
    return record


def _figure_svg(page: str, name: str) -> str:
    """A figure's static drawing, from a saved page."""
    match = re.search(rf'<figure data-chart="{name}".*?<div class="plot"[^>]*>(<svg.*?</svg>)', page, re.DOTALL)
    # Drawing an image element would read a file or fetch a URL, and no figure of ours has one.
    if not match or re.search(r"<(?:\w+:)?(?:image|feImage|use)\b", match[1]):
        raise ReportgenError(f"The report is damaged: its {name} is missing. {_AGAIN}")
    return match[1]


def figure_png(page: str, name: str, scale: float) -> bytes:
    import vl_convert

    try:
        return vl_convert.svg_to_png(_figure_svg(page, name).replace("<g", _HALO + "<g", 1), scale)
    except ValueError:
        raise ReportgenError(f"The report is damaged: its {name} cannot be drawn. {_AGAIN}") from None
