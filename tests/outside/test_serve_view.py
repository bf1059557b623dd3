"""laplace view --serve, for clients that a browser cannot imitate."""

import re
import time

import pytest
from PIL import Image, ImageChops
from serving import Page, Served


@pytest.fixture
def paused(tmp_path):
    with Served(tmp_path, "view heat --cells 64x48 --paused --out saved --serve") as served:
        yield served


def test_a_still_picture_becomes_exact(paused, tmp_path):
    page = Page(paused.url)
    page.send("size", width=900, height=500, ratio=1)
    page.until(lambda: page.picture and page.picture.size == (900, 500) and not page.lossy_tiles)
    page.press("F12")
    drawn = Image.open(tmp_path / paused.says(r"saved (\S+png)")[1]).convert("RGB")
    # The rest has timings, and the message that it was saved.
    text = (0, 0, 250, 150)
    assert drawn.crop(text).convert("L").getextrema()[1] > 200
    assert ImageChops.difference(drawn, page.picture).crop(text).getbbox() is None


@pytest.mark.parametrize(
    ("width", "height", "ratio", "pixels"),
    [(400, 300, 2, (800, 600)), (-5, 0, 1, (160, 120)), (1e300, 1e300, 99, (2024, 2024))],
)
def test_the_picture_takes_the_size_of_the_page_within_limits(paused, width, height, ratio, pixels):
    page = Page(paused.url)
    page.send("size", width=width, height=height, ratio=ratio)
    page.until(lambda: page.picture and page.picture.size == pixels)
    assert page.picture.convert("L").getextrema()[1] > 100


def test_a_viewer_sees_all_and_changes_nothing(paused):
    lecturer, viewer = Page(paused.url), Page(paused.viewer_url)
    assert lecturer.controls and not viewer.controls
    lecturer.press(".")
    viewer.shows("paused at step 1$")
    viewer.press("r")
    assert viewer.is_dropped()
    lecturer.press(".")
    lecturer.shows("paused at step 2$")


def test_a_lost_link_loses_nothing_and_no_key_quits(paused):
    page = Page(paused.url)
    for key in [".", ".", "Escape", "."]:
        page.press(key)
        time.sleep(0.2)
    page.shows("paused at step 3$")
    page.link.sock.close()
    again = Page(paused.url)
    again.shows("paused at step 3$")
    again.until(lambda: again.picture)


def test_stalled_viewers_queue_nothing_and_hold_nobody_up(tmp_path):
    with Served(tmp_path, "view plummer --n 300 --size 640x360 --serve") as served:
        lecturer = Page(served.url)
        lecturer.until(lambda: lecturer.picture)
        stalled = [Page(served.viewer_url) for _ in range(30)]
        first = lecturer.pictures
        lecturer.until(lambda: lecturer.pictures > first + 60)
        lecturer.press(" ")
        lecturer.shows("paused")
        # What was under way, and then the present: none of those 60 frames.
        late = stalled[0]
        late.shows("paused")
        assert late.pictures < 15
        assert re.search(r"step \d+", late.report["title"])


def test_too_many_pages_are_dropped(paused):
    controllers = [Page(paused.url) for _ in range(9)]
    assert controllers[0].is_dropped()
    controllers[-1].press(".")
    controllers[-1].shows("paused at step 1$")


def test_the_page_hears_of_the_end(paused):
    page = Page(paused.url)
    paused.process.terminate()
    page.until(lambda: page.report.get("ended"))
    assert page.is_dropped()
