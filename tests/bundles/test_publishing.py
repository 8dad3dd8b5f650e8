from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import tweetcat
from tweetcat.bundles.publishing import publish, read_published
from tweetcat.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def serving(models):
    history, shadow = read_published(models)
    return tweetcat.load(history[0]).manifest.name, shadow and tweetcat.load(shadow).manifest.name


def test_rollback_undoes_each_publish_in_turn(tiny, other_tiny, tmp_path):
    states = []
    for arguments in [(tiny,), (other_tiny, "--shadow"), (other_tiny,)]:
        assert run("publish", *arguments, tmp_path).exit_code == 0
        states.append(serving(tmp_path))
    assert states == [("tiny", None), ("tiny", "other"), ("other", None)]
    for state in states[-2::-1]:
        assert run("rollback", tmp_path).exit_code == 0
        assert serving(tmp_path) == state
    assert "no earlier bundle" in run("rollback", tmp_path).stderr


def test_other_labels_need_a_flag(tiny, tiny_multi, tmp_path):
    publish(tiny, tmp_path)
    assert "--new-labels" in run("publish", tiny_multi, tmp_path).stderr
    assert serving(tmp_path) == ("tiny", None)
    run("publish", tiny_multi, tmp_path, "--new-labels")
    assert serving(tmp_path) == ("multi", None)


def test_publishing_again_mends_a_copy_and_adds_no_step(tiny, other_tiny, tmp_path):
    publish(other_tiny, tmp_path)
    publish(tiny, tmp_path)
    (read_published(tmp_path).history[0] / "words.npy").write_bytes(b"")
    publish(tiny, tmp_path)
    assert serving(tmp_path) == ("tiny", None)
    run("rollback", tmp_path)
    assert serving(tmp_path) == ("other", None)


def test_rollback_to_a_damaged_bundle_changes_nothing(tiny, other_tiny, tmp_path):
    publish(other_tiny, tmp_path)
    publish(tiny, tmp_path)
    (read_published(tmp_path).history[1] / "words.npy").unlink()
    assert "words.npy" in run("rollback", tmp_path).stderr
    assert serving(tmp_path) == ("tiny", None)


def test_a_reader_always_finds_a_whole_bundle_while_others_publish(tiny, other_tiny, tmp_path):
    publish(tiny, tmp_path)
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(publish, bundle, tmp_path) for bundle in [tiny, other_tiny] * 15]
        while not all(writer.done() for writer in writers):
            assert serving(tmp_path) in [("tiny", None), ("other", None)]
    assert all(writer.result() for writer in writers)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_inspect_shows_labels_and_scores(tiny, flags):
    assert all(word in run("inspect", tiny, *flags).stdout for word in ("campaign", "macro_f1", "word-table"))


def test_mistakes_get_one_line(tiny, other_tiny, tmp_path):
    assert "not a models folder" in run("publish", tiny, other_tiny).stderr
    assert "no active bundle" in run("publish", tiny, tmp_path, "--shadow").stderr
    assert "Nothing is published" in run("rollback", tmp_path).stderr


def test_swapped_arguments_are_explained(tiny, tmp_path):
    publish(tiny, tmp_path)
    assert "The order is" in run("publish", tmp_path, tiny).stderr
    assert "models folder's bundles/" in run("inspect", tmp_path).stderr


def test_rolling_back_a_bundle_by_mistake_leaves_it_as_it_was(tiny):
    before = sorted(tiny.iterdir())
    assert "not a models folder" in run("rollback", tiny).stderr
    assert sorted(tiny.iterdir()) == before
