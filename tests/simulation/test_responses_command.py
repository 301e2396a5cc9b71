import argparse
import json

import pytest

from rasa_ojl.cli.main import add_commands

TOPICS = {
    "hours": "what are your opening hours on {}",
    "parking": "is there somewhere to park my car for {}",
    "refund": "give me back the money that I paid last {}",
}
DAYS = [f"{day} number {n}" for day in ("monday", "friday", "sunday") for n in range(15)]


@pytest.fixture
def simulate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        parser = argparse.ArgumentParser()
        add_commands(parser, [])
        args = parser.parse_args(["simulate", "responses", "--encoder=none", *map(str, arguments)])
        args.func(args)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


def nlu_text(topics=TOPICS, days=DAYS, prefix=""):
    return 'version: "3.1"\nnlu:\n' + "".join(
        f"- intent: {prefix}{intent}\n  examples: |\n"
        + "".join(f"    - {text.format(day)}\n" for day in days)
        for intent, text in topics.items()
    )


@pytest.fixture
def dialogues(tmp_path):
    lines = [
        json.dumps({"turns": [{"user": text.format(day), "bot": reply}]})
        for reply, text in TOPICS.items()
        for day in DAYS
    ]
    (tmp_path / "chats.jsonl").write_text("\n".join(lines))
    return "--dialogues=chats.jsonl"


def test_the_generated_sets_give_the_papers_tables(simulate, tmp_path):
    options = ["--train=15", "--test=10", "--systems", "paper", "nearest", "tf-idf"]
    printed = simulate(*options, "--out=out")
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert list(report["tables"]) == ["stream", *(f"table_{n}" for n in range(2, 7))]
    assert [row["System"] for row in report["tables"]["table_2"]] == [
        "tf-idf",
        "paper, frozen",
        "paper, learning",
        "default, frozen",
        "default, learning",
    ]
    assert report["summary"]["human_share"] == report["tables"]["table_5"][-1]["SubD5"]
    assert f"{report['summary']['human_share']:.2%}" in printed
    plots = {"interventions", "risk_coverage", "embedding_map_default", "embedding_map_paper"}
    assert plots <= {file.stem for file in tmp_path.glob("out/*.csv")}
    assert [each.name for each in tmp_path.iterdir()] == ["out"]


def test_rivals_get_the_human_turns_that_the_default_took(simulate, dialogues):
    report = simulate(dialogues, "--json")
    rows = report["tables"]["stream"]
    assert [row["System"] for row in rows] == ["default", "softmax", "margin", "nearest"]
    assert len({row["Human turns"] for row in rows}) == 1
    assert report["summary"]["accuracy_answered"] > 0.95
    assert 0 < report["summary"]["human_share"] < 0.5


def test_a_seed_reproduces_a_run_and_seeds_are_averaged(simulate, dialogues):
    options = [dialogues, "--json", "--systems=default"]
    first, second = simulate(*options, "--seed=4"), simulate(*options, "--seed=5")
    assert first == simulate(*options, "--seed=4")
    assert first["curves"] != second["curves"]
    both = simulate(*options, "--seed=4", "--seeds=2")
    shares = [each["summary"]["human_share"] for each in (first, second)]
    assert [row["Human share"] for row in both["tables"]["seeds"]] == shares
    assert both["summary"]["human_share"] == pytest.approx(sum(shares) / 2)


def test_a_slow_or_mistaken_operator_costs_more(simulate, dialogues):
    def human_share(*options):
        report = simulate(dialogues, "--json", "--systems=default", *options)
        return report["summary"]["human_share"]

    assert human_share("--delay=1000") == 1
    assert human_share("--mistakes=0.5") > human_share()


def test_a_folder_gives_the_same_as_its_file_and_retrieval_intents_stay_apart(simulate, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/nlu.yml").write_text(nlu_text(prefix="faq/"))
    (tmp_path / "data/rules.yml").write_text('version: "3.1"\nrules: []\n')
    (tmp_path / "data/notes.txt").write_text("not data")
    file, folder = (
        simulate(f"--nlu={path}", "--json", "--systems=default")
        for path in ("data/nlu.yml", "data")
    )
    assert file["summary"] == folder["summary"]
    assert "135 turns with 3 different answers" in folder["notes"][0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("nlu.yml", None, "No such file"),
        ("nlu.yml", "", "holds no NLU examples"),
        ("nlu.csv", "text,intent\nhi,greet\n", "holds no NLU examples"),
        ("nlu.yml", "nlu:\n- intent: [a\n", "Cannot read nlu.yml"),
        ("nlu.json", '{"rasa_nlu_data": ', "Expecting value"),
        ("nlu.yml", nlu_text(days=DAYS[:2]), "too few examples with an intent to simulate: 6"),
        ("nlu.yml", nlu_text({"hours": "open on {}"}), "only one intent"),
    ],
    ids=["missing", "empty", "csv", "bad yaml", "bad json", "few", "one intent"],
)
def test_unusable_data_gets_one_line_with_the_cause(simulate, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(SystemExit, match=cause) as stop:
        simulate("--nlu", name)
    assert "\n" not in str(stop.value)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--train=50", "--train is only for the generated"),
        ("--systems=tf-idf", "tf-idf is only for the generated"),
        ("--target-error=0", "above 0"),
        ("--out=chats.jsonl", "Cannot write to chats.jsonl"),
    ],
)
def test_options_that_cannot_work_are_refused(simulate, dialogues, option, cause):
    with pytest.raises(SystemExit, match=cause):
        simulate(dialogues, option)
