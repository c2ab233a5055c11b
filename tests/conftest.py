import os
import shutil
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import Error, expect, sync_playwright

pytest.register_assert_rewrite("helpers")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
expect.set_options(timeout=20_000)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WUMPUS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    """Writes a file into the test's folder, and gives its name back."""

    def write(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        Path(name).write_bytes(content)
        return name

    return write


@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(executable_path=installed)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed")


@pytest.fixture
def visit(browser):
    """Opens a tab. No tab may have a script error, or ask for anything from elsewhere."""
    context, troubles = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "file:", "blob:")) or troubles.append(r.url))

    def visit(address):
        page = context.new_page()
        page.goto(address if "://" in address else Path(address).resolve().as_uri())
        return page

    yield visit
    context.close()
    assert troubles == []
