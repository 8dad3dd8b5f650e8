"""The live page in a real browser, served by the real `tweetcatd shares`."""

import csv
import io
import shutil
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.cluster.fixtures import fresh_topics, missing
from tests.shares.conftest import Service
from tests.shares.records import CAMPAIGN, POLICY, START, deletion, iso, record
from tweetcat.shares.marks import read_entries
from tweetcat.shares.shelf import Shelf
from tweetcatd.shares.page import board

MARKUP = f"<b>{POLICY}</b> <img src=icon.svg> &amp;"
FOOTBALL = "¡Golazo de Messi! Qué partidazo de fútbol del Barça"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(kafka, election, tmp_path_factory):
    """The page's address, and a function that sends it records."""
    texts = [POLICY] * 60 + [CAMPAIGN] * 20 + [FOOTBALL] * 40
    lines = [record(election, f"{at}.{key}", at, text) for at in (0, 60, 120) for key, text in enumerate(texts)]
    with fresh_topics(kafka) as topics:
        kafka.produce(topics.output, [*lines, record(election, "markup", 121, MARKUP)], partition=0)
        service = Service(kafka, topics, tmp_path_factory.mktemp("page") / "shares.log")
        try:
            service.until(lambda: [window["posts"] for window in service.state()["windows"]] == [120, 120, 121])
            yield service.logged("started")["page"], lambda *more: kafka.produce(topics.output, more, partition=0)
        finally:
            service.kill()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        missing("the page's tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, site):
    """Fails on any error in the page, and on any request to another host."""
    (address, _), faults = site, []
    page = browser.new_page(locale="en-GB", timezone_id="UTC", viewport={"width": 1280, "height": 800})
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(address)
    expect(page.locator("#latest li").first).to_be_visible()
    yield page
    page.close()
    assert not faults


def test_a_reader_can_follow_the_shares_pick_a_window_download_it_and_try_a_sentence(page, election):
    expect(page.locator("#model")).to_have_text(election.id)
    expect(page.locator("#standing-note")).to_contain_text("121 posts · provisional")
    expect(page.locator("#ranking .name").first).to_have_text("policy")
    expect(page.locator("canvas")).to_have_count(2)
    assert {"pensiones", "sanidad", "educación"} & set(page.locator("#latest mark").all_inner_texts())

    leader = page.locator("#ranking .share").first
    with_other = int(leader.inner_text()[:-1])
    page.get_by_label("Leave out").check()
    assert "other" not in page.locator("#ranking .name").all_inner_texts()
    assert int(leader.inner_text()[:-1]) > with_other + 10

    chart = page.locator("#shares .u-over")
    chart.click(position={"x": chart.bounding_box()["width"] * 10.5 / 12, "y": 50})
    expect(page.locator("#standing-title")).to_have_text("10:40 to 10:41")
    with page.expect_download() as download:
        page.get_by_text("this window").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [(row["window_start"], row["label"]) for row in rows] == [(iso(60), label) for label in election.labels]
    assert [row["count"] for row in rows if row["label"] == "policy"] == ["60"]

    page.get_by_label("Try a sentence").fill(CAMPAIGN)
    expect(page.locator("#verdict mark")).to_contain_text("campaign")


def test_it_fits_a_phone_and_follows_dark_mode(page):
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#shares").bounding_box()["width"] > 300


def test_markup_stays_text_and_a_deleted_tweet_leaves_with_its_retweets(page, site, election):
    latest, (_, send) = page.locator("#latest"), site
    expect(latest).to_contain_text(MARKUP)
    expect(latest.locator("b, img")).to_have_count(0)

    now = time.time() - START
    retweet = record(election, "rt", 122, f"RT @ana: {MARKUP}", labelled=now, kind="retweet", ref="markup")
    send(retweet)
    expect(latest).to_contain_text("RT @ana")
    again = record(election, "markup", 121, MARKUP, labelled=now)
    send(
        deletion(election, "markup", now), again, retweet, record(election, "end", 123, f"{CAMPAIGN} hoy", labelled=now)
    )
    expect(latest).to_contain_text(f"{CAMPAIGN} hoy")
    assert "<b>" not in latest.inner_text()


@pytest.mark.parametrize(
    ("path", "details", "status"),
    [
        ("", {"method": "POST"}, 405),
        ("state.json", {"headers": {"Host": "tweets.example"}}, 403),
        ("server.py", {}, 404),
        ("windows.csv?start=never", {}, 404),
        ("try.json?text=" + "a" * 1001, {}, 400),
    ],
    ids=["write", "other name", "not a page", "no such window", "long sentence"],
)
def test_the_server_refuses(site, path, details, status):
    with pytest.raises(HTTPError) as refusal:
        urlopen(Request(site[0] + path, **details), timeout=30)
    assert refusal.value.code == status


def test_an_edit_replaces_its_post_and_nothing_shows_before_the_backlog_is_read(election):
    shown = board.Board(Shelf())
    lines = [record(election, 1, 0), record(election, 1, 0, CAMPAIGN, kind="edit", ref=1), record(election, 1, 0)]
    shown.see(read_entries(lines)[0], lines)
    assert shown.posts() == {}
    shown.ready = True
    assert [post["text"] for posts in shown.posts().values() for post in posts] == [CAMPAIGN]
