"""What a visitor does in many tests."""

from playwright.sync_api import expect


def choose_file(page, file, field="file"):
    expect(page.locator("#order")).to_be_visible()  # Playwright would fill a hidden field too.
    page.set_input_files(f"#upload-{field} input", file)
    expect(page.locator(f"#upload-{field}")).to_have_attribute("data-state", "arrived")


def analyse(page, file):
    choose_file(page, file)
    page.click("#analyse")
    expect(page.locator("#heading")).to_contain_text(file.name)


def upload(page, file):
    page.goto("/")
    analyse(page, file)


def example(page):
    page.goto("/")
    page.get_by_text("The Shelf").click()
    expect(page.locator("#exports button").first).to_be_visible()


def visit(page, job):
    page.goto(f"/?job={job.token}")
    expect(page.locator("#moment .pie")).to_be_visible()


def line(page, place):
    return page.locator(f"#lines > [data-moment='{place}']")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value


def timeline_point(page, second, duration, from_top=10):
    """Where on the screen the timeline has this time. Its top lane is the heard one."""
    page.locator("#timeline .nsewdrag").first.wait_for()
    page.locator("#timeline").scroll_into_view_if_needed()
    lanes = [lane.bounding_box() for lane in page.locator("#timeline .nsewdrag").all()]
    top = min(lanes, key=lambda lane: lane["y"])
    return top["x"] + top["width"] * second / duration, top["y"] + from_top


def player_time(page):
    return page.evaluate("document.querySelector('#player video').currentTime")
