"""The commands, installed outside the checkout as a user would install them."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.timeout(600)


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_classifies_and_runs_the_demo(source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    venv.create(home := tmp_path / "venv")
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--quiet", "--no-deps", package)
    # The dependencies are borrowed, to save time. The image's test installs them afresh.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    assert str(home) in run(home / "bin/python", "-c", "import tweetcatd; print(tweetcatd)", cwd=tmp_path)
    record = run(home / "bin/tweetcat", "classify", input="Subirán las pensiones\n", cwd=tmp_path)
    assert json.loads(record)["label"] == "policy"
    assert "swapped in mid-stream" in run(home / "bin/tweetcatd", "demo", "--seconds", "2", cwd=tmp_path)
