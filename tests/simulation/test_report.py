import base64
import csv
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ojl.errors import DataError
from rasa_ojl.simulation.report import Curve, Plot, Report, Table
from rasa_ojl.simulation.report.files import _inert, prepare, write_report

AWKWARD = ["=1+1", "<script>alert(1)</script>", "$a^$ \x1b", "_hidden", "退款"]


def report():
    curves = [Curve(label, np.arange(2), [np.float32(0.5), float("nan")]) for label in AWKWARD]
    table = Table(
        "t", "T", ["Name", "Share"], [[AWKWARD[1], 0.125], ["b", None]], "", {"Share": ".1%"}
    )
    plot = Plot("p", "P", "x", "y", curves, percent="y")
    return Report("Title", {"seed": 1}, {"gap": np.float64(0.25), "none": None}, [table], [plot])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new" / "out"
    write_report(report(), folder)
    return folder


def test_the_json_is_strict_and_keyed_by_name(folder):
    data = json.loads((folder / "report.json").read_text(), parse_constant=pytest.fail)
    assert data["summary"] == {"gap": 0.25, "none": None}
    assert data["tables"]["t"][0] == {"Name": AWKWARD[1], "Share": 0.125}
    assert data["curves"]["p"]["退款"] == {"x": [0, 1], "y": [0.5, None]}


def test_the_csv_holds_each_point_and_no_formula(folder):
    with (folder / "p.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[:3] == [["curve", "x", "y"], ["'=1+1", "0", "0.5"], ["'=1+1", "1", ""]]
    assert len(rows) == 1 + 2 * len(AWKWARD)


@given(st.text("=+-@ \t\r\n\0a1'"))
def test_no_cell_starts_like_a_formula(text):
    assert not re.match(r"[\s\0]*[=+@-]", _inert(text))


def test_the_page_is_self_contained_and_shows_text_as_text(folder):
    page = (folder / "report.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "12.5%" in page
    (source,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    svg = base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))
    texts = {text.strip() for text in ElementTree.fromstring(svg).itertext()}
    assert {label.strip(" \x1b") for label in AWKWARD} <= texts


def test_the_same_report_gives_the_same_bytes(folder, tmp_path):
    write_report(report(), tmp_path)
    for file in folder.iterdir():
        assert file.read_bytes() == (tmp_path / file.name).read_bytes()


def test_a_file_in_the_place_of_the_folder_is_refused_and_kept(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(DataError, match="Cannot write to .*out"):
        prepare(tmp_path / "out")
    assert (tmp_path / "out").read_text() == "mine"
