import os
import subprocess
import sys

# Root ignores permissions, so "read-only" is played by refusing the files with which Numba probes a folder.
PROGRAM = """
import sys, tempfile
probe = tempfile.TemporaryFile
def read_only(dir):
    if not dir.startswith(sys.argv[1]):
        raise PermissionError(dir)
    return probe(dir=dir)
tempfile.TemporaryFile = read_only
from tweetcat.models.word_table import kernels, np, to_probabilities
assert to_probabilities(np.zeros((1, 2)), False).tolist() == [[0.5, 0.5]]
print("cached" if kernels.squash.stats.cache_hits else "compiled")
"""


def start(writable, **environment):
    writable.mkdir(exist_ok=True)
    environment = os.environ | {"TMPDIR": str(writable)} | environment
    return subprocess.check_output([sys.executable, "-c", PROGRAM, writable], env=environment, text=True).strip()


def test_a_read_only_install_compiles_once_and_its_cache_can_seed_another(tmp_path):
    assert [start(tmp_path / "first"), start(tmp_path / "first")] == ["compiled", "cached"]
    (seed,) = (tmp_path / "first").iterdir()
    assert start(tmp_path / "second", NUMBA_CACHE_DIR=str(seed)) == "cached"
    assert start(tmp_path / "third", NUMBA_CACHE_DIR=str(seed), HOME=str(tmp_path / "third")) == "cached"


def test_a_cache_folder_that_others_can_write_is_not_used(tmp_path):
    (shared := tmp_path / f"tweetcat-{os.getuid()}").mkdir()
    shared.chmod(0o777)
    assert start(tmp_path) == "compiled"
    assert not list(shared.iterdir())
