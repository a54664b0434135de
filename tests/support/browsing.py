"""Debian's Chromium, or Firefox, driven by Playwright, as a phone and as a desktop."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 900}},
}


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def firefox():
    """An ordinary Firefox, through WebDriver BiDi. docs/architecture.md names the versions."""
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    assert program, "these tests need Firefox on the PATH"
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@contextmanager
def new_page(browser, screen):
    """A page that fails its test if it logs an error that the test does not take from `errors`."""
    with browser.new_context(**SCREENS[screen]) as context:
        page = context.new_page()
        page.screen, page.errors = screen, []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
        yield page
        assert page.errors == []


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
