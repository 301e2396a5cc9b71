import csv
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ojl.cli.adoption import importing, sheets
from rasa_ojl.errors import DataError, LimitError, OjlError
from rasa_ojl.store import curriculum
from rasa_ojl.store.database import Database
from tests.adoption.commands import ojl, ojl_json, queue, review

PAIRS = [
    ("Do you deliver?", "Yes, within 5 km; beyond that, ask."),
    ("Is there a café?", 'It is called "Étage".\nSecond floor.'),
    ("=1+1 or <b>what</b>?", '=HYPERLINK("http://x.invalid")'),
]


def sheet(rows, header=("question", "answer"), above=(), **dialect):
    stream = StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows([*above, header, *rows])
    return stream.getvalue()


def imported(content, *flags):
    Path("sheet.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return ojl_json("import", "sheet.csv", *flags)


def pairs():
    return [(each["text"], each.get("answer") or each.get("type")) for each in queue()]


@pytest.mark.parametrize(
    "content",
    [
        sheet(PAIRS),
        sheet(PAIRS, delimiter=";"),
        sheet(PAIRS, delimiter="\t", quoting=csv.QUOTE_ALL),
        "sep=;\n" + sheet(PAIRS, delimiter=";"),
        "\ufeff" + sheet(PAIRS),
        sheet(PAIRS).replace("\n", "\r\n"),
        sheet([(), PAIRS[0], ("", ""), (" ",), *PAIRS[1:], ()]),
        sheet(PAIRS, above=[("Questions; answers, 2027", ""), ()]),
        sheet(PAIRS, header=(" QUESTION", "Answers: ")),
        sheet([("1", a, q) for q, a in PAIRS], header=("id", "Answer", "Question")),
    ],
)
def test_a_sheet_gives_the_same_however_it_is_saved(diner, content):
    assert imported(content) == {"queued": 3, "known": 0, "skipped": []}
    assert pairs() == PAIRS


def test_nothing_is_shared_before_approval_or_queued_twice(diner):
    def answers():
        with Database().read() as connection:
            return [lesson.text for lesson in curriculum.shared(connection, ["answer"])]

    imported(sheet(PAIRS))
    assert answers() == []
    review().approve(queue()[0]["id"])
    assert answers() == [PAIRS[0][1]]
    assert imported(sheet(PAIRS))["known"] == 3
    assert pairs() == PAIRS[1:]


def test_unusable_rows_are_named_and_the_rest_imported(diner):
    rows = [
        "fine?,yes",
        "no answer?,",
        "cut?,yes, of course",
        "???,x",
        "sum?,#REF!",
        "long?," + "x" * 4001,
    ]
    report = imported("\n".join(["question,answer", *rows, "phone?,Call 030 1234567"]))
    assert [row["line"] for row in report["skipped"]] == [3, 4, 5, 6, 7]
    assert [each["concern"] for each in queue()] == [None, "may be personal: 030 1234567"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("Do you deliver?,Yes\n", "no header row"),
        ("question,answer\n", "no rows"),
        ("question,answer,Reply\na,b,c\n", "two columns are the answer"),
        ('question,answer\nok?,yes\nwhy?,"because\nnext?,no\n', "line 3: a cell's quotes"),
        (sheet(PAIRS).encode("cp1252"), "--encoding"),
        (sheet(PAIRS).encode("utf-16"), "--encoding"),
        (b"PK\3\4\0\0", "CSV UTF-8"),
        ("mention,type\nramen,meal\n", "No row"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(diner, content, message):
    with pytest.raises(DataError, match=message):
        imported(content)
    assert queue() == []


def test_another_encoding_can_be_named(diner):
    imported(sheet(PAIRS).encode("cp1252"), "--encoding", "cp1252")
    assert pairs() == PAIRS


@pytest.mark.parametrize("rows", [["a?,b"] * (sheets.MAX_ROWS + 1), ["a" * sheets.MAX_BYTES]])
def test_a_file_past_a_limit_is_refused(diner, rows):
    with pytest.raises(LimitError, match="Split it"):
        imported("\n".join(["question,answer", *rows]))
    assert queue() == []


def test_mentions(diner):
    report = imported("Mention;Type\npad  thai;Dish\nPad Thai;dish\nBern;cty\n42;dish\n")
    assert (report["queued"], report["known"]) == (1, 1)
    assert "Did you mean 'city'?" in report["skipped"][0]["reason"]
    assert report["skipped"][1]["line"] == 5
    review().approve(queue()[0]["id"])
    assert imported("\ufeffWashington, D.C.\r\n\r\npad thai\r\n", "--type", "city")["queued"] == 2
    assert pairs() == [("Washington, D.C.", "city"), ("pad thai", "city")]
    assert queue()[1]["concern"] == "the knowledge base has it as dish"
    with pytest.raises(DataError, match="no entity 'town'"):
        ojl("import", "sheet.csv", "--type", "town")


cells = st.text(st.sampled_from('xyzé,;|\t"\n =<'), min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_spreadsheet_writes_is_read_back(rows, separator):
    parsed = sheets.parse(sheet(rows, delimiter=separator), "sheet")
    assert [row.cells for row in parsed.rows] == rows


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    return folder / "sheet.csv", Database(f"sqlite:///{folder / 'ojl.db'}")


@given(
    header=st.sampled_from([b"", b"question,answer\n", b"Q;A\r", b'"question"\t"answer"\r\n']),
    body=st.binary()
    | st.text(st.sampled_from('ab,;"\r\n\t\x85\u2028') | st.characters(codec="utf-8")).map(
        str.encode
    ),
)
def test_any_bytes_give_rows_or_one_line(scratch, header, body):
    path, database = scratch
    path.write_bytes(header + body)
    report = importing.Report()
    try:
        parsed = sheets.parse(sheets.read_text(path, "utf-8-sig"), "sheet")
    except OjlError as error:
        assert "\n" not in str(error)
    else:
        offers = importing.sheet_offers(parsed, "sheet", importing.answer_offer, report)
        importing.enqueue(database, offers, report)
        assert report.queued + report.known + len(report.skipped) == len(parsed.rows)
