import json
import shutil
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np
import pytest

import tweetcat
from tweetcat import BundleError, TweetcatError
from tweetcat.bundles.kinds import KINDS
from tweetcat.bundles.storage import check_replaceable, read_manifest

FROZEN = sorted((Path(__file__).parent.parent / "frozen").glob("*/expected.json"))


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "copy")


def forge(folder, name, array):
    """Replace an array, and make the manifest agree."""
    np.save(file := folder / f"{name}.npy", array, allow_pickle=True)
    manifest = read_manifest(folder)
    manifest.checksums[file.name] = sha256(file.read_bytes()).hexdigest()
    manifest = msgspec.structs.replace(manifest, digest=manifest.content_digest())
    (folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))


@pytest.mark.parametrize("expected", FROZEN, ids=lambda file: file.parent.name)
def test_a_bundle_of_an_earlier_release_scores_as_it_did(expected):
    scores = json.loads(expected.read_text(encoding="utf-8"))
    found = tweetcat.load(expected.parent / "bundle").predict_proba(list(scores))
    np.testing.assert_allclose(found, list(scores.values()), atol=1e-4)


def test_every_kind_has_a_frozen_bundle():
    assert {read_manifest(file.parent / "bundle").kind for file in FROZEN} == set(KINDS)


@pytest.mark.parametrize("name", ["manifest.json", "words.npy", "held_out_truth.npy"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:-9])])
def test_a_missing_or_half_copied_file_is_named(copy, name, harm):
    harm(copy / name)
    with pytest.raises(BundleError, match=name):
        tweetcat.load(copy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "labels": 7}, "format 2.*upgrade"),
        ({"labels": list("abcde")}, "changed after training"),
        ({"checksums": {"../secret": ""}}, "damaged"),
        ({"name": "a/../b"}, "damaged"),
    ],
)
def test_a_changed_manifest_is_refused(copy, change, message):
    file = copy / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change))
    with pytest.raises(BundleError, match=message):
        tweetcat.load(copy)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("words", lambda words: words[:-1], "words.npy holds"),
        ("words", lambda words: words[:, :, 1:], "words.npy holds"),
        ("words", lambda words: -words, "negative norm"),
        ("ngrams", lambda ngrams: ngrams[:0], "power of two"),
        ("ngrams", lambda ngrams: ngrams[:-1], "power of two"),
        ("bias", lambda bias: bias * np.nan, "not finite"),
        ("keys", lambda keys: keys.astype(np.int64), "keys.npy holds"),
        ("gate", lambda gate: gate + 99, "gate.npy"),
        ("held_out_probabilities", lambda scores: scores + 1, "not probabilities"),
        ("bias", lambda bias: np.array([print], object), "not a plain array"),
    ],
)
def test_arrays_are_checked_even_under_good_checksums(copy, name, change, message):
    forge(copy, name, change(np.load(copy / f"{name}.npy")))
    with pytest.raises(BundleError, match=message):
        tweetcat.load(copy)


def test_only_a_bundle_may_be_overwritten(copy):
    check_replaceable(copy)
    (copy / "notes.txt").write_text("mine")
    with pytest.raises(TweetcatError, match=r"notes\.txt"):
        check_replaceable(copy)
