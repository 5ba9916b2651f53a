"""The message, and its way through a real SMTP server on loopback."""

from pathlib import Path

import pandas as pd
import pytest

import reportgen
from tests.mail.smtp_server import PASSWORD, Inbox, parsed, server
from tests.support import IRIS, run

LOGIN = "ann:s3cret%2Fword@"
ENVELOPE = ("--from", "ann@example.org", "--to", "bob@example.org")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    title = "Blüten <b>\r\nBcc: eve@example.org =?utf-8?q?=0AX-Evil:_1?="
    return reportgen.build(IRIS, title=title).save(tmp_path_factory.mktemp("mail") / "iris.html")


def test_a_draft(report):
    assert run("email", report, "--to", "Bob <bob@example.org>, cy@example.org").exit_code == 0
    message = parsed(Path("iris.eml").read_bytes())
    assert (message["X-Unsent"], message["Bcc"], message["X-Evil"]) == ("1", None, None)
    assert len(message["To"].addresses) == 2
    body, finding = message.get_body(("html",)).get_content(), reportgen.load(report).findings[0]
    assert finding in body
    assert finding in message.get_body(("plain",)).get_content()
    assert len(body) < 75_000
    assert "<b>" not in body
    images = [part for part in message.walk() if part.get_content_type() == "image/png"]
    assert [f"cid:{part['Content-ID'][1:-1]}" in body and part.get_content()[:4] for part in images] == [b"\x89PNG"] * 2
    assert run("email", report).exit_code == 0  # its own draft may be replaced


@pytest.mark.parametrize("address", ["bob", "bob@example.org\nBcc: eve@example.org"])
def test_a_wrong_address(report, address):
    assert run("email", report, "--to", address).exit_code == 2


@pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
@pytest.mark.parametrize(("login", "tls"), [("", None), (LOGIN, "tls_context"), (LOGIN, "ssl_context")])
def test_the_attachment_arrives_byte_for_byte(report, monkeypatch, login, tls):
    with server(monkeypatch, login, tls) as inbox:
        assert run("email", report, "--send", *ENVELOPE).exit_code == 0
    ((message, authenticated),) = inbox
    assert bool(authenticated) == bool(login)
    assert next(message.iter_attachments()).get_payload(decode=True) == report.read_bytes()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"login": LOGIN}, "never sent in the clear"),
        ({"login": LOGIN, "tls": "tls_context", "trusted": False}, "cannot be verified"),
        ({"login": "ann:s3cret-not@", "tls": "tls_context"}, "refused the login"),
        ({"login": f"ann:{PASSWORD}@"}, "percent-encoded"),
    ],
)
def test_the_password_is_never_exposed(report, monkeypatch, settings, words):
    with server(monkeypatch, **settings) as inbox:
        result = run("email", report, "--send", *ENVELOPE)
    assert (result.exit_code, inbox) == (1, [])
    assert words in result.stderr
    assert "s3cret" not in result.output
    assert PASSWORD.encode() not in inbox.passwords


def test_a_refused_recipient_is_named(report, monkeypatch):
    with server(monkeypatch) as inbox:
        result = run("email", report, "--send", *ENVELOPE, "--to", "nobody@example.org")
    assert (result.exit_code, len(inbox)) == (1, 1)
    assert "nobody@example.org (550" in result.stderr


def test_scores_lead_the_mail(report):
    Path("new.csv").write_text(IRIS.read_text().replace("4.9,3.0,", "4.9,9.0,"))
    run("project", report, "new.csv", "-o", "scores.csv")
    message = reportgen.load(report).email(scores="scores.csv")
    assert "1 of 150 new rows is outside the limits" in message["Subject"]
    assert "sepal_width (1 row)" in message.get_body(("html",)).get_content()
    assert [part.get_filename() for part in message.iter_attachments()] == ["iris.html", "scores.csv"]


def test_a_dead_sensor_is_no_all_clear(report):
    pd.read_csv(IRIS).assign(petal_width=None).to_csv("new.csv", index=False)
    assert "More than half empty: petal_width" in run("project", report, "new.csv", "-o", "scores.csv").stderr
    assert "but 150 had missing values" in reportgen.load(report).email(scores="scores.csv")["Subject"]


def test_addresses_as_people_type_them_and_the_types_of_parts(report):
    message = reportgen.load(report).email(to="a@example.org; Bo <b@bücher.example>;")
    assert [each.addr_spec for each in message["To"].addresses] == ["a@example.org", "b@xn--bcher-kva.example"]
    parts = list(parsed(message.as_bytes()).walk())
    assert [each.get_param("type") for each in parts if each.get_content_subtype() == "related"] == ["text/html"]
    assert {each.get_content_charset() for each in parts if each.get_content_maintype() == "text"} == {"utf-8"}


@pytest.mark.parametrize(
    ("command", "reply", "words"), [("QUIT", "421 Bye", "Sent to"), ("DATA", "552 Big", "too large")]
)
def test_a_servers_last_words(report, monkeypatch, command, reply, words):
    async def answer(*arguments):
        return reply

    monkeypatch.setattr(Inbox, f"handle_{command}", answer, raising=False)
    with server(monkeypatch):
        assert words in run("email", report, "--send", *ENVELOPE).stderr
