import re
from copy import deepcopy
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from rasa_ojl.cli.adoption.document import Document
from rasa_ojl.cli.adoption.files import write_all
from rasa_ojl.errors import DataError

names = st.text("abcxyz", min_size=2, max_size=5)
scalars = names | st.integers(0, 9) | st.sampled_from(["a: b", "# not a comment", "é\n# x\n"])
entries = scalars | st.dictionaries(names, scalars | st.lists(scalars, max_size=2), max_size=3)


def document(folder, text):
    (folder / "file.yml").write_bytes(text.encode())
    return Document(folder / "file.yml")


@given(
    data=st.dictionaries(names, st.none() | st.lists(entries, max_size=3), min_size=1, max_size=3),
    indent=st.sampled_from([(2, 2, 0), (2, 4, 2), (4, 6, 4)]),
    newline=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff", "---\n"]),
    choice=st.randoms(use_true_random=False),
)
def test_an_insertion_leaves_other_lines(tmp_path_factory, data, indent, newline, mark, choice):
    writer, stream = YAML(), StringIO()
    writer.indent(*indent)
    writer.dump(data, stream)
    lines = [
        f"{line}\n" + "# why\n" * choice.randint(0, 1) for line in stream.getvalue().splitlines()
    ]
    text = (mark + "".join(lines)).replace("\n", newline).rstrip(choice.choice(["", "\r\n"]))
    newline = newline if "\n" in text else "\n"
    file = document(tmp_path_factory.getbasetemp(), text)
    key, wanted = choice.choice([*data, "new"]), deepcopy(file.data)
    items = wanted[key] = wanted.get(key) or []
    at = choice.randint(0, len(items))
    items.insert(at, {"name": "ours"})

    file.insert(key, [{"name": "ours"}], at)

    assert YAML(typ="safe").load(file.text) == wanted
    # Once Rasa is imported, ruamel.yaml writes None as `null`.
    before, after = (re.sub(r" (\[\]|null)", "", each).split(newline) for each in (text, file.text))
    remaining = iter(after)
    assert all(line in remaining for line in before)
    assert "\n" not in file.text.replace(newline, "")


@pytest.mark.parametrize(
    "text",
    [
        "intents: [a, b]  # kept\n",
        "{intents: [a, b]}  # kept\n",
        "all: &all\n- a\n- b  # kept\nintents: *all\n",
        "intents:  # kept\n-\n  a\n-\n  b\n...\n",
    ],
)
def test_other_styles_keep_their_comments(tmp_path, text):
    file = document(tmp_path, text)
    file.insert("intents", ["c"])
    assert YAML(typ="safe").load(file.text)["intents"] == ["a", "b", "c"]
    assert "# kept" in file.text


def test_a_variable_stays_unexpanded_in_a_dumped_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    import rasa.shared.utils.io  # noqa: F401

    file = document(tmp_path, "store: {type: redis}\npassword: ${SECRET}\n")
    file.wrap("store", {"type": "ours"}, "store")
    assert "password: ${SECRET}\n" in file.text
    assert file.data["store"] == {"type": "ours", "store": {"type": "redis"}}


def test_broken_yaml_is_named_by_line_without_its_values(tmp_path):
    with pytest.raises(DataError, match="line 2.*duplicate key") as raised:
        document(tmp_path, "password: hunter2\npassword: hunter3\n")
    assert "hunter" not in str(raised.value)


def test_a_failed_write_changes_nothing(tmp_path):
    good, bad = document(tmp_path, "a: 1\n"), Document(tmp_path / "file.yml" / "inside.yml")
    for file in (good, bad):
        file.add_key("b", 2)
    with pytest.raises(DataError, match="nothing was changed"):
        write_all([good, bad])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a: 1\n"]


def test_links_and_permissions_survive(tmp_path):
    real = document(tmp_path, "a: 1\n").path
    real.chmod(0o600)
    (tmp_path / "link.yml").symlink_to(real)
    file = Document(Path(tmp_path / "link.yml"))
    file.add_key("b", 2)
    write_all([file])
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("a: 1\n\nb: 2\n", 0o600)
