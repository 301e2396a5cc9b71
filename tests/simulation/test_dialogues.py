import pytest

from rasa_ojl.errors import DataError
from rasa_ojl.records import Query, Turn
from rasa_ojl.simulation.dialogues import Exchange, read_dialogues, turns_of

GOOD = b'{"turns": [{"user": "hi", "bot": "hello"}]}'


def test_reads_bom_crlf_blank_lines_and_line_separators_inside_text(tmp_path):
    path = tmp_path / "dialogues.jsonl"
    second = '{"id": 2, "turns": [{"user": "", "bot": "é\u2028b"}]}'.encode()
    path.write_bytes(b"\xef\xbb\xbf" + GOOD + b"\r\n \r\n" + second)
    assert read_dialogues(path) == [(Exchange("hi", "hello"),), (Exchange("", "é\u2028b"),)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"\xff\xfe", "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b"[]", '"turns" is missing'),
        (b'{"turns": []}', '"turns" is missing, empty'),
        (b'{"turns": ["hi"]}', "turn 1 is not an object"),
        (b'{"turns": [{"user": 1, "bot": "a"}]}', 'turn 1 has no "user"'),
        (b'{"turns": [{"user": "a"}]}', 'turn 1 has no "bot"'),
        (b'{"turns": [{"user": "a", "bot": " "}]}', 'turn 1 has an empty "bot"'),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "bad.jsonl"
    path.write_bytes(GOOD + b"\n\n" + line)
    with pytest.raises(DataError, match=f"bad.jsonl, line 3: {cause}"):
        read_dialogues(path)


def test_a_bad_path_or_empty_file_is_named(tmp_path):
    path = tmp_path / "none.jsonl"
    with pytest.raises(DataError, match="none.jsonl: No such file"):
        read_dialogues(path)
    with pytest.raises(DataError, match="Cannot read"):
        read_dialogues(tmp_path)
    path.write_text("\n")
    with pytest.raises(DataError, match="none.jsonl holds no dialogues"):
        read_dialogues(path)


def test_history_stays_within_its_dialogue():
    dialogues = [(Exchange("a", "b"), Exchange("c", "d")), (Exchange("e", "f"),)]
    assert list(turns_of(dialogues)) == [
        (Query("a"), "b"),
        (Query("c", (Turn("user", "a"), Turn("bot", "b"))), "d"),
        (Query("e"), "f"),
    ]


def test_history_keeps_the_last_fifty_messages():
    *_, (query, _) = turns_of([tuple(Exchange(f"u{n}", f"b{n}") for n in range(40))])
    assert len(query.history) == 50
    assert (query.history[0].text, query.history[-1].text) == ("u14", "b38")
