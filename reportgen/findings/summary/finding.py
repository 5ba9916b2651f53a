"""What every rule of the summary gives."""

from dataclasses import dataclass

FEW_ROWS = 15  # with fewer, a result describes its own rows and no others


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    section: str  # where the evidence is
    weight: int  # the heaviest are kept, and come first
