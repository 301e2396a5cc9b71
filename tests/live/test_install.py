"""The package works outside the checkout, and says plainly what is wrong."""

import os
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.servers import ojl, rasa, run

ROOT = Path(__file__).parents[2]


def test_a_wheel_creates_and_trains_an_assistant(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    junk = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=junk)
    build = [
        "sh",
        "scripts/uv.sh",
        "build",
        "--wheel",
        "--python",
        sys.executable,
        "-o",
        tmp_path,
        source,
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert {p.name for p in site.iterdir() if "dist-info" not in p.name} == {
        "rasa_ojl",
        "rasa_plus.py",
    }

    env = {"PYTHONPATH": str(site)}
    where = run(tmp_path, "python", "-c", "import rasa_ojl; print(rasa_ojl.__file__)", env=env)
    assert where.stdout.startswith(str(site))
    rasa(tmp_path, "ojl", "init", "cooking", env=env)
    assert (tmp_path / "cooking/custom_components/recipe_extractor.py").exists()

    # Chinese has no spaces, and gets no English encoder.
    dishes, things = ["蛋糕", "面条", "饺子", "汤"], ["鸡蛋", "牛奶", "花生", "香菜", "猪肉"]
    lines = [
        f"    - {verb}[{thing}]({type_})的[{dish}](dish)\n"
        for verb, type_ in (("不要", "negative_ingredient"), ("我要有", "ingredient"))
        for index, thing in enumerate(things)
        for dish in dishes[index == 0 :]
    ]
    (tmp_path / "nlu.yml").write_text("nlu:\n- intent: find\n  examples: |\n" + "".join(lines))
    pipeline = "[{name: rasa_ojl.components.BiLSTMEntityExtractor}]"
    (tmp_path / "config.yml").write_text(f"language: zh\nassistant_id: zh\npipeline: {pipeline}\n")
    rasa(tmp_path, "train", "nlu", "--nlu", "nlu.yml", env=env | {"HF_HUB_OFFLINE": "1"})
    shown = rasa(tmp_path, "shell", "nlu", stdin="不要鸡蛋的蛋糕\n", env=env, check=False).stdout
    assert '"entity":"negative_ingredient","start":2,"end":4' in "".join(shown.split())


def test_actions_and_help_load_no_tensorflow(tmp_path):
    code = (
        "import sys, rasa_ojl.actions, rasa.__main__ as cli; cli.create_argument_parser();"
        "print('tensorflow' in sys.modules)"
    )
    assert run(tmp_path, "python", "-c", code).stdout.strip() == "False"


@pytest.fixture
def folder(tmp_path):
    ojl(tmp_path, "init", ".", "--template", "support")
    return tmp_path


def refusal(folder, *args, **options):
    done = ojl(folder, *args, check=False, **options)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done.stderr.strip().splitlines()[-1]


def test_an_unknown_setting_names_the_nearest(folder):
    (folder / "ojl.yml").write_text("sharing:\n  vots: 2\n")
    assert "Did you mean 'votes'?" in refusal(folder, "status")


def test_a_bad_component_setting_is_one_line(folder):
    config = folder / "config.yml"
    config.write_text(config.read_text().replace("Extractor\n", "Extractor\n    preset: papr\n"))
    done = rasa(folder, "train", "nlu", check=False)
    assert done.returncode and "Traceback" not in done.stderr
    assert "'preset' cannot be 'papr'" in done.stdout.strip().splitlines()[-1]


def test_an_unwritable_store(folder):
    (folder / ".ojl").write_text("a file where the folder should be")
    assert "writable" in refusal(folder, "status")


def test_a_missing_model(folder):
    assert "rasa ojl run" in refusal(folder, "retrain")
    assert "rasa train" in refusal(folder, "run", "--model", "gone.tar.gz", "--port", 0)


def test_a_port_in_use(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(folder, "run", "--port", taken.getsockname()[1])


def test_init_overwrites_nothing(folder):
    assert "not empty" in refusal(folder, "init", ".")
    assert "recipes" not in os.listdir(folder)
