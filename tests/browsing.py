"""Headless Chromium, at the widths of a phone and a laptop, and axe-core in it."""

import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from serving import needs

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
SCREENS = {390: 844, 1280: 800}
_PATIENCE_MS = 90_000
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    needs(program, "Chromium on the PATH")
    needs(AXE.exists(), f"axe-core: npm install --no-save --prefix {sys.prefix} axe-core")
    expect.set_options(timeout=_PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_QUIET) as browser,
    ):
        yield browser


@contextmanager
def tab(browser, address, width, **options):
    """It fails on a script's error, a breach of the content policy, or a request to another site."""
    viewport = {"width": width, "height": SCREENS[width]}
    options = {"locale": "en-GB", "has_touch": width < 600, "service_workers": "block", **options}
    with browser.new_context(base_url=address, viewport=viewport, **options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        own = (address, "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        yield page
        assert faults == []


def assert_usable(page, name=None):
    """With PLANTCLINIC_TESTS_SCREENSHOTS set to a folder, a named page is also pictured there."""
    page.wait_for_load_state()
    if name and (folder := os.environ.get("PLANTCLINIC_TESTS_SCREENSHOTS")):
        page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png", full_page=True)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    assert [
        (each["id"], node["html"], node["failureSummary"]) for each in found for node in each["nodes"]
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
