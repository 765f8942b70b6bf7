"""JSON and HTML past a limit are rejected before the whole file is parsed."""

import io
import json

import lxml.html
import pytest

import heptascore
from heptascore import HeptascoreError, limits


@pytest.fixture(autouse=True)
def _lower_limits(monkeypatch):
    for name, value in {"MAX_ROWS": 100, "MAX_JSON_CONTAINERS": 100, "MAX_COLUMNS": 20, "MAX_CELLS": 500}.items():
        monkeypatch.setattr(limits, name, value)


def build_record(key_count):
    return dict.fromkeys(map(str, range(key_count)), 1)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([build_record(1)] * 101, "100 JSON objects and lists"),
        ([build_record(21)], "20 columns"),
        ([build_record(21), *[build_record(1)] * 5], "20 columns"),
        ([build_record(10)] * 51, "500 cells"),
        ([build_record(10), *[build_record(1)] * 50], "500 cells"),
    ],
)
def test_json_is_rejected_before_its_syntax_error(records, expected):
    with pytest.raises(HeptascoreError, match=f"over the limit of {expected}"):
        heptascore.read(io.StringIO(json.dumps(records).removesuffix("]")))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<TR><TD>1" * 101, "100 rows"),
        ("<tr>" + "<th>1" * 21, "20 columns"),
        ('<tr><td>1<td colspan="20">2', "20 columns"),
        ("<tr><td>1" * 50 + "<tr><td colspan=10>1", "500 cells"),
    ],
)
def test_page_is_rejected_without_parsing(monkeypatch, rows, expected):
    monkeypatch.delattr(lxml.html, "document_fromstring")
    with pytest.raises(HeptascoreError, match=f"over the limit of {expected}"):
        heptascore.read(io.StringIO(f"<table>{rows}</table>"))
