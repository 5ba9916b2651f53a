"""A Chromium from PATH, and pages that fail a test if they log an error or make a request."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import reportgen
from tests.support import PENGUINS


@pytest.fixture(scope="package")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture(scope="package")
def penguins(tmp_path_factory):
    return reportgen.build(PENGUINS).save(tmp_path_factory.mktemp("pages") / "penguins.html")


@pytest.fixture
def visit(browser):
    contexts, problems = [], []

    def open_page(path, width=1280, scripts=True, strict=True, before=None):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, java_script_enabled=scripts))
        page, url = contexts[-1].new_page(), path if isinstance(path, str) else path.absolute().as_uri()
        if strict:
            page.on("console", lambda message: problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error.message))
            page.on(
                "request",
                lambda request: request.url.startswith((url, "data:", "blob:")) or problems.append(request.url),
            )
        if before:
            page.add_init_script(before)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
