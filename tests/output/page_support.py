"""Helper functions for the tests that open a page in a browser."""


def get_column_texts(table, column_index):
    return [
        text.split("\n")[0] for text in table.locator(f"tbody tr > :nth-child({column_index + 1})").all_inner_texts()
    ]


def sort_by_heading(tab, heading):
    """Sort the first table by the column with `heading`, and return the names in their new order."""
    tab.get_by_role("button", name=heading, exact=True).first.click()
    return get_column_texts(tab.locator("table").first, 1)
