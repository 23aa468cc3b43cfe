"""The Explore tab in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from funny.library import analysed, browse, importers, indexing
from funny.library.filters import Filter
from funny.library.reader import Library
from tests.library.support import analyse_without_models
from tests.support import HOSTILE, SKETCH, mock_server, sound_of, write_media, written

pytestmark = pytest.mark.models


def test_explore_filters_sorts_opens_a_row_and_keeps_it_in_the_link(page):
    page.goto("/?tab=explore")
    page.select_option("#tab-explore [name=dataset]", "sample")
    expect(page.locator("#count")).to_contain_text("43 lines")
    page.fill("[name=search]", "FRIDGE")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("2 lines")
    page.get_by_role("link", name="Character", exact=True).click()
    expect(page.locator(".lines tbody tr").first).to_contain_text("Nora")
    page.locator(".lines tbody td").first.click()
    for _ in range(2):
        expect(page.locator("#row [aria-current=true]")).to_contain_text("It's a smart fridge.")
        expect(page.locator("#row .verdict.llm")).to_contain_text("%")
        page.wait_for_function("document.querySelector('#row video').currentTime > 7")
        page.reload()
    page.get_by_text("Ask in SQL").click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#sql output")).to_contain_text("Kramer")
    page.get_by_text("Open the whole clip").click()
    expect(page.locator("#heading")).to_contain_text("The Smart Fridge")


def test_an_address_with_a_page_loads_and_clear_leaves_none(page):
    page.goto("/?tab=explore&dataset=sample&page=2")
    expect(page.locator(".pages")).to_contain_text("Page 2 of 2")
    page.get_by_role("link", name="Clear").click()
    expect(page.locator(".pages")).to_contain_text("Page 1 of")
    assert page.url.endswith("?tab=explore")


def test_a_search_without_enter_counts_for_the_next_click(page):
    page.goto("/?tab=explore&dataset=sample")
    expect(page.locator("#count")).to_contain_text("43 lines")
    page.fill("[name=search]", "fridge")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 1 + 2
    expect(page.locator(".lines mark")).to_have_count(2)
    page.fill("[name=search]", "smart fridge")
    page.get_by_role("link", name="Score", exact=True).click()
    expect(page.locator("#count")).to_contain_text("containing “smart fridge”")
    assert "sort=score" in page.url


def test_a_number_out_of_range_leaves_the_tab_standing(page):
    page.goto("/?tab=explore&dataset=sample&min_score=150")
    expect(page.locator("#found .problem")).to_contain_text("not valid for the lowest score")
    page.fill("[name=min_score]", "")
    page.keyboard.press("Tab")
    expect(page.locator("#count")).to_contain_text("43 lines")
    page.fill("[name=max_score]", "-5")
    page.keyboard.press("Tab")
    assert "max_score" not in page.url
    expect(page.locator("#count")).to_contain_text("43 lines")


def test_opening_a_row_keeps_the_sql_query_and_rows_in_view_are_scored(page):
    page.goto("/?tab=explore&dataset=sample&episode=1")
    page.get_by_text("Ask in SQL").click()
    page.fill("#sql textarea", "SELECT 41 + 1")
    page.locator(".lines a.opens").first.click()
    expect(page.locator("#row .verdict.predicted")).to_contain_text("%")
    expect(page.locator(".lines tbody .score").first).to_contain_text("%")
    expect(page.locator("#sql textarea")).to_have_value("SELECT 41 + 1")
    page.click("#close-row")
    expect(page.locator("#row")).to_be_hidden()


def test_a_card_plays_its_line_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/?tab=explore&search=smart+fridge")
    page.get_by_role("link", name="Clips").click()
    card = page.locator(".gallery article").first
    expect(card.locator(".small-pie")).to_be_visible()
    expect(card.locator(".play img")).to_be_visible()
    card.locator(".play").click()
    page.wait_for_function("document.querySelector('.gallery video')?.currentTime > 7")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_owner_names_a_speaker(page, server, own_library, tmp_path, monkeypatch):
    monkeypatch.setattr(analysed, "analyse", analyse_without_models)
    indexing.index(written(tmp_path / "show" / "S01E01.mp4", "One.\nTwo.").parent, "Taxi")
    (line, _) = browse.page(own_library, Filter(dataset="taxi"))
    address = f"/ui/episodes/{line['episode_id']}/speakers"
    for foreign in ({"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}):
        assert server.http.post(address, json={"0": "Bob"}, headers=foreign).is_client_error
    page.goto(f"/?tab=explore&dataset=taxi&row={line['line_id']}")
    page.get_by_text("Name or correct the speakers").click()
    page.locator("#name-lines input").first.fill("JD")
    page.keyboard.press("Enter")
    page.keyboard.type(HOSTILE)
    page.get_by_role("button", name="Save the names").click()
    expect(page.locator(".lines tbody td:nth-child(2)")).to_have_text(["JD", HOSTILE])


def test_only_a_post_spends_an_endpoint_s_key(server, configure):
    asked, line = [], browse.page(Library(), Filter(dataset="sample"))[0]
    answer = {"choices": [{"message": {"content": "Yes"}}]}
    with mock_server(lambda *request: asked.append(request) or (200, answer)) as url:
        configure(llm_url=f"{url}/v1")
        assert "Ask the LLM" in server.http.get(f"/ui/rows/{line['line_id']}/llm").text
        assert not asked
        assert "100%" in server.http.post(f"/ui/rows/{line['line_id']}/llm").text and asked


def test_a_dataset_s_clip_opens_on_the_analyse_tab(page, own_library, tmp_path):
    said = {"utterance": "Oh, great.", "speaker": "ANA", "show": "BBT", "sarcasm": True}
    labels = json.dumps({"1_1": said | {"context": [], "context_speakers": []}})
    folder = written(tmp_path / "mustard" / "sarcasm_data.json", labels).parent
    (folder / "utterances_final").mkdir()
    write_media(folder / "utterances_final" / "1_1.mp4", sound_of(SKETCH, 7, 11))
    importers.add("mustard", folder)
    page.goto("/?tab=explore&dataset=mustard&gallery=1")
    page.get_by_role("link", name="Open on the Analyse tab").click()
    expect(page.locator("#heading")).to_contain_text("MUStARD 1_1")
    expect(page.locator("#result")).to_contain_text("fridge")
