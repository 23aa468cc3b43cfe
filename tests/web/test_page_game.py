"""The guessing game in Chromium. The library has four real lines that it can ask about."""

import pytest
from playwright.sync_api import expect

from funny.core.records import Clip
from funny.library import browse
from funny.web.tabs import game
from tests.support import SKETCH
from tests.web.real_example import library_with
from tests.web.scripted import night, scripted_server

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    with library_with(Clip(night(), (), SKETCH), folder), scripted_server() as running:
        yield running


@pytest.fixture(autouse=True)
def without_models(page):
    for address in ("**/ui/learn/tour", "**/llm", "**/ui/scores"):
        page.route(address, lambda route: route.fulfill(body="{}"))


def asked(page, server):
    line_id = int(page.locator("#round [name=line_id]").input_value())
    return browse.episode_of(server.app.state.site.library, line_id).line


def guess(page, server, right):
    line = asked(page, server)
    name = "They laughed" if line["laughed"] == right else "They did not"
    page.get_by_role("button", name=name).click()
    return line


def test_the_game_comes_first_and_plays_a_real_line_up_to_its_last_word(page, server):
    page.goto("/?tab=learn")
    expect(page.locator("#tab-learn h3").first).to_have_text("Guess before you see")
    expect(page.locator("#guess .credit")).to_contain_text("Tom Lehrer, live. In the public domain")
    expect(page.locator("#guess :is(.verdict, .chip, .score, [poster])")).to_have_count(0)
    line = asked(page, server)
    page.get_by_role("button", name="Play the line").click()
    video, end = "document.querySelector('#guess video')", line["end_seconds"]
    page.wait_for_function(f"{video}.paused && {video}.currentTime >= {end}")
    assert page.evaluate(f"{video}.played.start(0)") == pytest.approx(line["start_seconds"] - 0.2)
    assert page.evaluate(f"{video}.currentTime") < end + 1
    guess(page, server, right=True)
    after = page.get_by_role("button", name="Play it with what followed")
    assert float(after.get_attribute("data-until")) > end + line["laugh_seconds"]


def test_the_tally_outlasts_a_dropped_request_a_reload_and_another_tab(page, server):
    page.goto("/?tab=learn")
    guess(page, server, right=True)
    expect(page.locator(".outcome.right")).to_contain_text("✓ Right")
    page.route("**/ui/learn/guess", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Another line").click()
    expect(page.locator("#guess .problem")).to_contain_text("cannot be reached")
    expect(page.locator(".tally b")).to_have_text("1 of 1 right")
    page.get_by_role("button", name="Try again").click()
    guess(page, server, right=False)
    expect(page.locator(".outcome.wrong")).to_contain_text("✗ Wrong")

    page.route("**/ui/learn/guess", lambda route: route.abort(), times=1)
    page.reload()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".tally li")).to_have_text(["✓", "✗"])
    line = asked(page, server)
    page.get_by_role("tab", name="Viewer").click()
    page.get_by_role("tab", name="Learn").click()
    assert asked(page, server) == line
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".tally b")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("button", name="They laughed")).to_be_visible()
    expect(page.locator(".tally b")).to_have_count(0)


def test_no_line_comes_twice_and_the_game_ends(page, server, monkeypatch):
    monkeypatch.setattr(game, "MAX_ROUNDS", 6)
    page.goto("/?tab=learn")
    lines = []
    for count in range(1, 7):
        lines.append(guess(page, server, right=True))
        expect(page.locator(".tally b")).to_have_text(f"{count} of {count} right")
        if count == 3:
            page.reload()
        else:
            page.get_by_role("button", name="Another line").click()
    expect(page.locator("#guess")).to_contain_text("That was the last round.")
    assert len({line["line_id"] for line in lines}) == 6
    assert lines[0]["dataset"] == "lehrer"
