"""Rebuild the examples' reports with their index, and the README's screenshot."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import reportgen

EXAMPLES = Path(__file__).resolve().parent
TITLES = {"iris.csv": "Iris flowers", "penguins.csv": "Palmer penguins", "cars.xlsx": "Cars of 1974"}


def build_gallery(folder: Path, screenshot: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, title in TITLES.items():
        reportgen.build(EXAMPLES / name, title=title).save((folder / name).with_suffix(".html"))
    print("Wrote", reportgen.index(folder))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 820})
        page.goto((folder / "penguins.html").as_uri())
        page.wait_for_selector('[data-state="live"]')
        page.screenshot(path=screenshot)
    print("Wrote", screenshot)


if __name__ == "__main__":
    build_gallery(EXAMPLES / "gallery", EXAMPLES.parent / "docs" / "screenshot.png")
