"""Text that identifies people or opens doors. It stays out of a report unless the user names its column."""

import re
from typing import TYPE_CHECKING

import pyarrow.compute as pc

from reportgen.tables.names import words_of
from reportgen.tables.storage.block import as_mask, strings_of

if TYPE_CHECKING:
    from reportgen.tables.schema.column_stats import TextFacts

_NAME = re.compile(
    r"\b(?:e ?mails?|(?:tele)?phones?|mobile|address(?:es)?|ssn|passwords?|tokens?|secrets?|"
    r"comments?|notes?|remarks?|"
    r"feedback|anything else|dob|birth ?(?:date|day)|date of birth|mrn)\b"
)
# For Arrow's engine, whose time is linear in the text.
MAIL = r"[\w.+-]@[\w-]+\.\w"
PRIVATE = "|".join(
    [
        r"^\d+\w?,? [\pL' .-]+ (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close|blvd|court|place)\b",
        r"\b\d{1,3}(?:\.\d{1,3}){3}\b|^(?:[0-9a-fA-F]{0,4}:){3,7}[0-9a-fA-F]{1,4}$",  # IP and hardware addresses
        # phones, social security
        r"^(?:\+|00|\(|0\d{2})[\d ()./-]{7,18}\d$|^(?:1[ .-])?\d{3}[ .-]\d{2,3}[ .-]\d{4}(?: ?x\d+)?$",
        r"^(?:\d{4}[ -]){3}\d{3,4}$|^[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?$",  # cards and accounts
        # keys
        r"[0-9a-fA-F]{32}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-|"
        r"^[a-z]{2,4}[-_][\w-]{0,8}[A-Za-z0-9]{20}|^AKIA[A-Z0-9]{16}",
        # random letters and digits
        r"^[A-Za-z0-9+/]*(?:(?:[a-z]\d*[A-Z]|[A-Z]\d+[a-z])[A-Za-z0-9+/]*){4}\d[A-Za-z0-9+/]*=*$",
    ]
)
_SHARE = 0.1  # a few codes may look like a phone number by chance, but none like a mail address


def is_private(name: str, facts: "TextFacts") -> bool:
    return facts.mail > 0 or facts.private > _SHARE * facts.filled or bool(_NAME.search(words_of(name)))


def quotable(cell: str) -> bool:
    return not as_mask(pc.match_substring_regex(strings_of([cell]), f"{MAIL}|{PRIVATE}"))[0]
