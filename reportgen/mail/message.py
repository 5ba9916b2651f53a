"""Compose the mail: the findings and two figures in the body, and the report attached."""

import email.policy
import re
from collections.abc import Sequence
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, getaddresses, make_msgid
from pathlib import Path

from reportgen.archive.packing import figure_png
from reportgen.errors import OptionError
from reportgen.mail.scores import outcome
from reportgen.page.environment import environment
from reportgen.results import Record
from reportgen.wording import shortened

Envelope = tuple[Sequence[str], str | None, str | None]  # the recipients, the sender and the subject
_UTF8 = {"charset": "utf-8"}
_FIGURES = ("biplot", "scree")
# Seven-bit, so that it passes any server unchanged.
_POLICY = email.policy.SMTP.clone(cte_type="7bit")


def compose(content: bytes, name: str, record: Record, envelope: Envelope, scores: Path | None) -> EmailMessage:
    """`content` is the report's file, and `name` what the attachment is called."""
    to, sender, subject = envelope
    news = outcome(scores, record) if scores else None
    title = shortened(record["title"], 200)
    message = EmailMessage(_POLICY)
    message["Subject"] = _one_line(subject or (f"{title}: {news[0]}" if news else title))
    if sender:
        message["From"] = _addresses("--from", [sender])[0]
    if to:
        message["To"] = _addresses("--to", to)
    message["Date"] = formatdate(usegmt=True)
    # A domain of our choosing, because the default is this machine's name.
    message["Message-ID"] = make_msgid(domain="reportgen.invalid")
    context = {"record": record, "title": title, "news": news, "name": name, "figures": _FIGURES}
    message.set_content(environment().get_template("mail.txt").render(context))
    message.add_alternative(environment().get_template("mail.html").render(context), subtype="html")
    body = message.get_body(("html",))
    assert body
    page = content.decode(errors="replace")
    for figure in _FIGURES:
        png = figure_png(page, figure, 2.5)
        body.add_related(
            png, "image", "png", cid=f"<{figure}@reportgen>", filename=f"{figure}.png", disposition="inline"
        )
    body.set_param("type", "text/html")
    # As bytes, so that no line ending in it is changed on the way.
    message.add_attachment(content, "text", "html", filename=_one_line(name), params=_UTF8)
    if scores:
        message.add_attachment(scores.read_bytes(), "text", "csv", filename=_one_line(scores.name), params=_UTF8)
    return message


def _one_line(text: str) -> str:
    # Python decodes an encoded word that it is given, and one could hide a line break.
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split()).replace("=?", "= ?")


def _addresses(option: str, given: Sequence[str]) -> list[Address]:
    found = []
    for text in given:
        try:
            if _one_line(text) != " ".join(text.split()) or "\n" in text or "\r" in text:
                raise ValueError(text)
            # Python 3.13 takes a list with an empty item for a malformed one.
            for name, address in getaddresses([re.sub(r"[;,][\s;,]*[;,]|;", ",", text).strip(", ")]):
                user, _, domain = address.rpartition("@")
                found.append(Address(name, addr_spec=f"{user}@{domain.encode('idna').decode()}"))
        except (ValueError, IndexError, HeaderParseError):
            raise OptionError(f"{option} {text!r} is not an address. Write name@example.org.") from None
    if not found or not all(address.domain for address in found):
        raise OptionError(f"{option} {', '.join(given)!r} is not an address. Write name@example.org.")
    return found
