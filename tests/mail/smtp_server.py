"""A real SMTP server on loopback."""

import email
import email.policy
import socket
import ssl
from contextlib import contextmanager

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "s3cret/word"


class Inbox(list):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append((parsed(envelope.content), session.authenticated))
        return "250 OK"


def parsed(content):
    return email.message_from_bytes(content, policy=email.policy.default)


@contextmanager
def server(monkeypatch, login="", tls=None, trusted=True):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    authority, context, inbox = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Inbox()
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path("ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
    monkeypatch.setenv("REPORTGEN_SMTP_URL", f"{'smtps' if tls == 'ssl_context' else 'smtp'}://{login}127.0.0.1:{port}")

    def check(server, session, envelope, mechanism, given):
        inbox.passwords.append(given.password)
        return AuthResult(success=given.password == PASSWORD.encode(), handled=False)

    inbox.passwords = []
    settings = {tls: context} if tls else {}
    controller = Controller(inbox, "127.0.0.1", port, authenticator=check, auth_require_tls=False, **settings)
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
