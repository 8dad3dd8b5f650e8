import json
from html.parser import HTMLParser

import numpy as np
import pytest

import tweetcat
from tests.tiny import written, written_multi

KEYS = ["macro_f1", "accuracy", "hamming_loss", "label_based_accuracy", "exact_match", "at_least_one", "match_all"]


def rows_of(corpus):
    labels = ["|".join(np.array(corpus.labels)[row]) for row in corpus.truth]
    return list(zip(corpus.texts, labels, strict=True))


SEEN, UNSEEN = rows_of(written(0, 8)), rows_of(written(1, 8))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_json_holds_each_measure_inside_its_interval(run, save, tiny):
    result = run("evaluate", save(UNSEEN), "--bundle", tiny, "--json")
    scores = json.loads(result.stdout)
    given = tweetcat.load(tiny).predict([text for text, _ in UNSEEN])
    assert scores["accuracy"] == np.mean(np.array(given) == [label for _, label in UNSEEN])
    for key in KEYS:
        assert scores["intervals"][key]["low"] < scores[key] < scores["intervals"][key]["high"]
    assert 0 < scores["calibration_error"] < 1
    assert result.stderr == ""


def test_a_multi_label_bundle_is_shown_the_multi_label_measures(run, save, tiny_multi):
    shown = run("evaluate", save(rows_of(written_multi(1, 8))), "--bundle", tiny_multi).stdout
    for name in ("Hamming loss", "label-based accuracy", "exact match", "at least one", "match all", "question"):
        assert name in shown


def test_retweets_of_training_rows_count_as_overlap_and_can_be_left_out(run, save, tiny):
    retweets = [(f"RT @ana: {text} https://t.co/x", label) for text, label in SEEN[:10]]
    mixed = save(retweets + UNSEEN, "mixed.csv")
    assert f"10 of {len(UNSEEN) + 10} rows overlap" in run("evaluate", mixed, "--bundle", tiny).stderr
    clean = run("evaluate", save(UNSEEN), "--bundle", tiny).output
    assert run("evaluate", mixed, "--bundle", tiny, "--unseen").output == clean


def test_unseen_refuses_a_file_of_only_training_rows(run, save, tiny):
    assert "trained on every row" in run("evaluate", save(SEEN), "--bundle", tiny, "--unseen", exit_code=1).stderr


def test_a_label_that_the_bundle_lacks_is_named_and_counts_as_a_mistake(run, save, tiny):
    rows = [(text, label.upper()) for text, label in UNSEEN] + [("Mañana lloverá en Soria", "weather")]
    result = run("evaluate", save(rows), "--bundle", tiny, "--json")
    scores = json.loads(result.stdout)
    assert scores["unknown_labels"] == ["weather"]
    assert (scores["labels"]["weather"]["rows"], scores["labels"]["weather"]["recall"]) == (1, 0)
    assert "no label 'weather'" in result.stderr


def test_a_file_of_foreign_labels_is_refused(run, save, tiny):
    result = run("evaluate", save([("Gol de Iniesta", "soccer")]), "--bundle", tiny, exit_code=1)
    assert "none of the file's labels" in result.stderr


def test_a_text_without_words_gets_no_label_as_in_the_stream(run, save, tiny, tmp_path):
    file = save([("https://t.co/x 😂", "other")])
    scores = json.loads(run("evaluate", file, "--bundle", tiny, "--json", "--report", tmp_path / "r.html").stdout)
    assert (scores["unlabelled"], scores["accuracy"], scores["calibration_error"]) == (1, 0, None)


def test_markup_in_posts_and_labels_stays_text(run, save, tiny, tmp_path):
    post, label = "</td><script>alert(1)</script> {{ 7 * 7 }} sanidad pública", "<img src=x>\x1bc"
    result = run("evaluate", save([*UNSEEN, (post, label)]), "--bundle", tiny, "--report", tmp_path / "r.html")
    page = Page((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert post in page.text
    assert label in page.text
    assert page.tags.isdisjoint({"script", "img"})
    assert "circle" in page.tags
    assert "\x1b" not in result.output


def test_the_report_never_replaces_a_labelled_file(run, save, tiny):
    first, second = save(UNSEEN, "a.csv"), save(UNSEEN, "b.csv")
    run("evaluate", "--bundle", tiny, "--report", first, second, exit_code=2)
    assert first.read_bytes() == second.read_bytes()


def test_compare_leaves_out_what_either_bundle_trained_on(run, save, tiny, other_tiny):
    fresh = [("Subirán las pensiones y el salario mínimo", "policy"), ("Mitin esta tarde en Lugo", "campaign")]
    result = run("compare", tiny, other_tiny, save(SEEN[:5] + UNSEEN[:5] + fresh))
    assert "Of 2 rows" in result.stdout
    assert "Neither is shown to be better" in result.stdout
    assert "Left out 10 of 12 rows" in result.stderr


def test_compare_names_no_winner_on_training_data(run, save, tiny, other_tiny):
    result = run("compare", tiny, other_tiny, save(SEEN), "--json")
    comparison = json.loads(result.stdout)
    assert comparison["macro_f1"]["p_value"] < 0.05
    assert (comparison["fair"], comparison["better"]) == (False, None)
    assert "overlaps the training data" in result.stderr


def test_compare_scores_bundles_with_different_labels_as_evaluate_does(run, save, tiny, tiny_multi):
    file = save(rows_of(written_multi(1, 8)))
    result = run("compare", tiny, tiny_multi, file, "--json")
    comparison = json.loads(result.stdout)
    alone = json.loads(run("evaluate", file, "--bundle", tiny_multi, "--json").stdout)
    assert comparison["macro_f1"]["second"] == pytest.approx(alone["macro_f1"])
    assert comparison["better"] == tweetcat.load(tiny_multi).id
    assert "no label 'question'" in result.stderr


def test_a_mistyped_command_gets_a_suggestion(run):
    assert "Did you mean 'evaluate'?" in run("evalute", exit_code=2).stderr
    assert "Did you mean" not in run("xyzzy", exit_code=2).stderr


def test_a_bundle_in_the_place_of_a_file_is_recognised(run, save, tiny):
    file = save([("Hola", "other")])
    assert "topics is a bundle" in run("evaluate", "topics", file, exit_code=2).stderr
    assert f"{tiny} is a bundle" in run("compare", file, "election", tiny, exit_code=2).stderr
    assert "does not exist" in run("evaluate", "nowhere.csv", exit_code=2).stderr


def test_a_report_that_cannot_be_written_is_named(run, save, tiny, tmp_path):
    report = tmp_path / "nowhere" / "report.html"
    result = run("evaluate", save([("Hola", "other")]), "--bundle", tiny, "--report", report, exit_code=1)
    assert result.stderr.endswith(f"Error: {report}: No such file or directory.\n")


def test_a_half_filled_sheet_of_long_posts_gets_one_short_line(run, save, tiny):
    file = save([("Hola", "other"), *[("Dos\nlíneas", "")] * 200])
    listed = "left out 200 rows with no label, at lines 3, 5, 7, 9, 11, 13, 15, 17, 19, 21 and more."
    assert listed in run("evaluate", file, "--bundle", tiny).stderr


def test_posts_taken_for_labels_point_to_the_column(run, save):
    file = save([("other", "Hola, buenos días")])
    assert "check --label-field" in run("evaluate", file, exit_code=1).stderr
