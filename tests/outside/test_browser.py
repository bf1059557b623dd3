"""The page of --serve, in Chromium."""

import base64
import io
import re
import shutil
import socket
import threading

import h5py
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect, sync_playwright
from serving import PATIENCE, Served, eventually

expect.set_options(timeout=1000 * PATIENCE)
COLD_PLATE = """[heat]
cells = [96, 64]
initial = "0"
[view]
range = [0, 1]
"""


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(browser):
    pages, errors = [], []

    def open_at(url, **options):
        page = browser.new_page(viewport={"width": 1280, "height": 720}, **options)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        pages.append(page)
        return page

    yield open_at
    for page in pages:
        page.close()
    assert not errors


def shows(page, title):
    expect(page).to_have_title(re.compile(title))


def picture_of(page):
    page.wait_for_function("() => document.querySelector('canvas').width > 0")
    url = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")


def sees_change(page, before, box):
    def has_changed():
        difference = ImageChops.difference(picture_of(page), before).crop(box)
        return difference.convert("L").getextrema()[1] > 80

    return eventually(has_changed)


def saved_temperature(served, page, folder):
    page.keyboard.press("s")
    with h5py.File(folder / served.says(r"saved (\S+h5)")[1]) as file:
        return file["Heat/Temperature"][:]


@pytest.fixture
def plate(tmp_path):
    (tmp_path / "plate.toml").write_text(COLD_PLATE)
    with Served(tmp_path, "view plate.toml --paused --kernel cpu-simd --serve") as served:
        yield served


def test_a_click_and_a_key_change_the_kernel(plate, open_page):
    page = open_page(plate.url)
    shows(page, "cpu-simd")
    picture_of(page)
    page.mouse.click(100, 338)
    shows(page, "cpu-scalar")
    page.keyboard.press("6")
    shows(page, "cpu-simd")


def test_a_drag_paints_heat(plate, open_page, tmp_path):
    page = open_page(plate.url)
    before = picture_of(page)
    page.mouse.move(600, 200)
    page.mouse.down()
    page.mouse.move(700, 200, steps=5)
    page.mouse.up()
    assert sees_change(page, before, (640, 195, 660, 205))
    temperature = saved_temperature(plate, page, tmp_path)
    assert temperature[32:, :48].max() > 0.5
    assert temperature[:32].max() == temperature[:, 64:].max() == 0


def test_a_tap_paints_on_a_dense_screen(plate, open_page, tmp_path):
    page = open_page(plate.url, has_touch=True, device_scale_factor=1.5)
    eventually(lambda: picture_of(page).size == (1920, 1080))
    before = picture_of(page)
    page.touchscreen.tap(1000, 500)
    assert sees_change(page, before, (1490, 740, 1510, 760))
    temperature = saved_temperature(plate, page, tmp_path)
    assert temperature[:32, 48:].max() > 0 and temperature[32:].max() == 0


def test_the_class_sees_the_lecturer_turn_a_page(tmp_path, open_page):
    with Served(tmp_path, "view --lesson errors --paused --serve") as served:
        lecturer, student = open_page(served.url), open_page(served.viewer_url)
        shows(student, "lesson errors, page 1")
        before = picture_of(student)
        student.keyboard.press("PageDown")
        lecturer.keyboard.press("PageDown")
        shows(student, "lesson errors, (?!page 1)")
        assert sees_change(student, before, (0, 0, 1280, 720))
        lecturer.keyboard.press("PageUp")
        shows(lecturer, "lesson errors, page 1")


class Tunnel:
    """Stands for ssh -L."""

    def __init__(self, served):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = served.url.replace(f":{served.port}/", f":{self.listener.getsockname()[1]}/")
        self.links = []
        self.is_up = True
        threading.Thread(target=self.accept, args=[served], daemon=True).start()

    def accept(self, served):
        while link := self.listener.accept()[0]:
            if not self.is_up:
                link.close()
                continue
            ends = link, served.connect()
            self.links.append(link)
            for pair in ends, ends[::-1]:
                threading.Thread(target=self.copy, args=pair, daemon=True).start()

    @staticmethod
    def copy(source, sink):
        try:
            while block := source.recv(65536):
                sink.sendall(block)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass

    def cut(self):
        self.is_up = False
        self.links[-1].shutdown(socket.SHUT_RDWR)


def test_the_page_reconnects_through_a_tunnel(plate, open_page):
    tunnel = Tunnel(plate)
    page = open_page(tunnel.url)
    shows(page, "step 0$")
    page.keyboard.press(".")
    shows(page, "step 1$")
    tunnel.cut()
    expect(page.get_by_role("status")).to_contain_text("No link")
    tunnel.is_up = True
    expect(page.locator("#notice")).to_be_hidden()
    page.keyboard.press(".")
    shows(page, "step 2$")


def test_a_run_is_watched_to_its_end(tmp_path, open_page):
    (tmp_path / "<b>a.toml").write_text("[gravity]\nmodel = 'plummer'\nn = 500")
    with Served(tmp_path, "run <b>a.toml --dt 0.01 --until 1e5 --out a --serve") as served:
        page = open_page(served.url)
        expect(page.get_by_role("heading")).to_have_text("<b>a.toml")
        expect(page.locator("#progress")).to_contain_text("left")
        expect(page.locator("#readings")).to_contain_text("energy_error")
        eventually(lambda: picture_of(page).convert("L").getextrema()[1] > 100)
    expect(page.locator("#progress")).to_contain_text("stopped by SIGTERM")
    expect(page.get_by_role("status")).to_have_text("Laplace has ended.")
