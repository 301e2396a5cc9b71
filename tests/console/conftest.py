import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from rasa_ojl.store import operators
from rasa_ojl.store.database import Database
from tests.servers import Server
from tests.services import database, postgres  # noqa: F401


@pytest.fixture(scope="session")
def replicas(starter):
    """Two servers on one store. The second has no REST channel."""
    folder = starter("cooking")
    (folder / "ojl.yml").write_text("retraining:\n  in_server: false\n")
    (folder / "closed.yml").write_text("rasa_ojl.OjlChannel:\n")
    env = {"OJL_TOKEN": "the-first-token"}
    servers = Server(folder, env=env), Server(folder, "ojl", "run", "--credentials", "closed.yml")
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(Server.start, servers))
        yield servers
    finally:
        for each in servers:
            each.kill()


@pytest.fixture(scope="session")
def server(replicas):
    return replicas[0]


@pytest.fixture(scope="session")
def store(server):
    return Database(f"sqlite:///{server.folder}/.ojl/ojl.db")


@pytest.fixture(scope="session")
def token(store):
    """Of the operator Grace."""
    with store.write() as write:
        return operators.add(write, "Grace", "test")[1]


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium")
    if path is None and os.environ.get("CI") == "true":
        pytest.fail("Chromium is not on PATH. Install it: apt-get install chromium.")
    return path or pytest.skip("Chromium is not on PATH (apt-get install chromium).")


@pytest.fixture(scope="module")
def browser(chromium):
    # Not for the session: Playwright's event loop would be in the way of later tests' own.
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new person. A script error, a breach of the page's policy or a request to
    anywhere else fails the test."""
    faults, contexts = [], []

    def open_page(path, token=None, url=server.url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(f"{url}/ojl{path}")
        if token:
            page.get_by_label("Your token").fill(token)
            page.keyboard.press("Enter")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
