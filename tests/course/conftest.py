import shlex

import pytest
from lab import FLAGS, find_chromium, listen_for_errors, needs_chromium

import dtlab
from dtlab.cli import main


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    """Runs `dtlab solve` in a folder that holds the bundled tables."""
    monkeypatch.chdir(tmp_path)
    for name in ("dragon_boat", "loan_default", "loan_default_test", "least_squares", "penguins"):
        dtlab.load(name).to_csv(f"{name}.csv", index=False)
    dtlab.load("watermelon").to_csv("melons.csv", index=False)
    melons = dtlab.load("watermelon", "zh").drop(columns=["密度", "含糖率"]).rename_axis("编号")
    melons.loc[rows := [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]].to_csv("训练.csv")
    melons.drop(rows).to_csv("验证.csv")

    def run(line, status=0):
        assert main(["solve", *shlex.split(line)]) == status
        return capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def browser():
    needs_chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)


@pytest.fixture(scope="module")
def window(browser):
    """Shared, since a window costs several times what a page does."""
    screen = browser.new_context(
        viewport={"width": 360, "height": 700}, offline=True, has_touch=True
    )
    screen.new_page()  # a window closes with its last page
    return screen


@pytest.fixture
def phone(window):
    """A narrow touch screen with no network. An error in the console fails the test."""
    with window.new_page() as page:
        errors = listen_for_errors(page)
        yield page
        page.evaluate("localStorage.clear()")
    assert errors == []
