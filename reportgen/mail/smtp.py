"""Send a message through the server in REPORTGEN_SMTP_URL. No error here may quote that URL."""

import ipaddress
import os
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from reportgen.errors import OptionError, ReportgenError
from reportgen.wording import listed

VARIABLE = "REPORTGEN_SMTP_URL"
_PORTS = {"smtp": 587, "smtps": 465}
_TIMEOUT = 60
_TOO_LARGE = 552
_FORM = "smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, with special characters percent-encoded"


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    implicit_tls: bool
    tls_optional: bool
    user: str
    password: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Server":
        try:
            url = urlsplit(os.environ.get(VARIABLE, ""))
            # A raw / ? or # in a password would make part of it pass for the host.
            if url.scheme not in _PORTS or not url.hostname or url.path not in ("", "/") or url.fragment:
                raise ValueError
            if url.query not in ("", "tls=optional"):
                raise ValueError
            port = url.port or _PORTS[url.scheme]
        except ValueError:
            raise ReportgenError(f"To send, set {VARIABLE} to {_FORM}.") from None
        optional = bool(url.query) or _is_loopback(url.hostname)
        login = unquote(url.username or ""), unquote(url.password or "")
        return cls(url.hostname, port, url.scheme == "smtps", optional, *login)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def send(message: EmailMessage) -> None:
    if not message["To"] or not message["From"]:
        raise OptionError("Sending needs a recipient and a sender. Give --to and --from.")
    server = Server.from_environment()
    place = f"{server.host}:{server.port}"
    try:
        refused = _deliver(server, message)
    except smtplib.SMTPRecipientsRefused as error:
        raise ReportgenError(f"{place} refused {_refusals(error.recipients)}. Nothing was sent.") from None
    except smtplib.SMTPAuthenticationError:
        raise ReportgenError(f"{place} refused the login. Check the user and password in {VARIABLE}.") from None
    except ssl.SSLCertVerificationError as error:
        raise ReportgenError(
            f"The TLS certificate of {place} cannot be verified ({error.verify_message}), so nothing was sent. "
            "To trust a private authority, point SSL_CERT_FILE at its certificate."
        ) from None
    except UnicodeError:
        raise ReportgenError(f"The host, user and password in {VARIABLE} must be ASCII.") from None
    except OSError as error:
        if getattr(error, "smtp_code", None) == _TOO_LARGE:
            raise ReportgenError(
                f"{place} refused the mail as too large ({len(message.as_bytes()) / 1e6:.1f} MB), so nothing was sent. "
                "Build the report with --static or --no-rows, or send a link to it."
            ) from None
        reason = str(error).replace(server.password, "***") if server.password else str(error)
        raise ReportgenError(f"Cannot send through {place}: {reason}. Check {VARIABLE}.") from None
    if refused:
        raise ReportgenError(f"{place} refused {_refusals(refused)}. The mail went to the other recipients.")


def _deliver(server: Server, message: EmailMessage) -> dict[str, tuple[int, bytes]]:
    context = ssl.create_default_context()
    connection = (
        smtplib.SMTP_SSL(server.host, server.port, timeout=_TIMEOUT, context=context)
        if server.implicit_tls
        else smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT)
    )
    with closing(connection):
        connection.ehlo_or_helo_if_needed()
        if not server.implicit_tls and connection.has_extn("starttls"):
            connection.starttls(context=context)
        elif not server.implicit_tls and (server.user or not server.tls_optional):
            fix = (
                "a password is never sent in the clear" if server.user else "add ?tls=optional to the URL to allow that"
            )
            raise ReportgenError(f"{server.host}:{server.port} offers no TLS, so nothing was sent: {fix}.")
        if server.user:
            connection.login(server.user, server.password)
        refused = connection.send_message(message)
        # The server has taken the mail, however it says goodbye.
        with suppress(OSError):
            connection.quit()
        return refused


def _refusals(refused: dict[str, tuple[int, bytes]]) -> str:
    return listed(
        (f"{address} ({code} {text.decode(errors='replace')})" for address, (code, text) in refused.items()), 100
    )
