"""Operate and inspect the sheet in a browser tab."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def get_cell(tab, heading, athlete):
    return tab.get_by_label(f"{heading}, {athlete}", exact=True)


def get_figure(tab, athlete, name):
    """Return the locator of an athlete's `total` or `place`."""
    return tab.locator("#grid tr", has=get_cell(tab, "Athlete", athlete)).locator(f".{name} > span")


def get_points(tab, heading, athlete):
    return get_cell(tab, heading, athlete).locator("+ small")


def enter_mark(tab, heading, athlete, mark):
    get_cell(tab, heading, athlete).click()
    tab.keyboard.press("Control+a")
    tab.keyboard.type(f"{mark}\n")


def wait_until_saved(tab):
    expect(tab.locator("#save-status")).to_have_text("All changes are saved")


def paste_clipboard(tab, text, html=None):
    """Put `text` and any `html` on the real clipboard, and press Ctrl+V."""
    tab.evaluate(
        """async (items) => {
          const entries = Object.entries(items).filter(([, data]) => data);
          const blobs = entries.map(([type, data]) => [type, new Blob([data], {type})]);
          await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
        }""",
        {"text/plain": text, "text/html": html},
    )
    tab.keyboard.press("Control+v")


def expect_totals(tab, totals_by_athlete):
    for athlete, total in totals_by_athlete.items():
        expect(get_figure(tab, athlete, "total")).to_have_text(str(total))


def open_view(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()
