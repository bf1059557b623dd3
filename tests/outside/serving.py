"""Laplace with --serve, and a client that does what its page does."""

import io
import json
import os
import re
import signal
import socket
import subprocess
import time
from urllib.parse import urlsplit

import websocket
from PIL import Image

LAPLACE = os.environ["LAPLACE"]
PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Served:
    """The program, with no display, until the end of a `with`."""

    def __init__(self, folder, arguments, launcher=(), status=0):
        self.own_status = status
        self.log = folder / f"log-{time.monotonic_ns()}"
        environment = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*launcher, LAPLACE, *arguments.split()], cwd=folder, env=environment, stderr=log
            )

    def __enter__(self):
        try:
            self.url = self.says(r"serving (\S+)\n")[1]
            self.viewer_url = self.says(r"view only (\S+)\n")[1]
        except BaseException:
            self.process.kill()
            raise
        self.port, self.query = urlsplit(self.url).port, urlsplit(self.url).query
        return self

    def __exit__(self, failure, *_):
        was_running = self.process.poll() is None
        self.process.send_signal(signal.SIGTERM)
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            print(self.log.read_text())
        # A run catches the signal only once it has begun to step.
        expected = (0, 143, -signal.SIGTERM) if was_running else (self.own_status,)
        assert failure or status in expected

    def says(self, pattern):
        def found():
            has_ended = self.process.poll() is not None
            match = re.search(pattern, self.log.read_text())
            assert match or not has_ended, self.log.read_text()
            return match

        return eventually(found)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)


class Page:
    def __init__(self, url, **options):
        address = urlsplit(url)
        self.link = websocket.create_connection(
            f"ws://127.0.0.1:{address.port}/stream?{address.query}",
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
            **options,
        )
        self.picture = None
        self.lossy_tiles = set()
        self.pictures = 0
        self.report = {}
        self.controls = self.take()["controls"]

    def send(self, kind, **fields):
        self.link.send(json.dumps({"type": kind, **fields}))

    def press(self, key):
        self.send("key", key=key)

    def take(self, answer=True):
        message = io.BytesIO(self.link.recv())
        header = json.loads(message.read(int.from_bytes(message.read(4), "big")))
        self.report = header.get("report", self.report)
        if "picture" in header:
            self.draw(message, **header["picture"])
        if answer and not self.report.get("ended"):
            self.link.send("shown")
        return header

    def draw(self, message, width, height, side, jpeg, lossy, lossless):
        if not self.picture or self.picture.size != (width, height):
            self.picture = Image.new("RGB", (width, height))
            self.lossy_tiles.clear()
        rows = -(-height // side)
        whole = jpeg and Image.open(io.BytesIO(message.read(jpeg)))
        for tile in lossy:
            x, y = tile // rows * side, tile % rows * side
            self.picture.paste(whole.crop((x, y, x + side, y + side)), (x, y))
            self.lossy_tiles.add(tile)
        for tile, size in lossless:
            png = Image.open(io.BytesIO(message.read(size)))
            self.picture.paste(png, (tile // rows * side, tile % rows * side))
            self.lossy_tiles.discard(tile)
        self.pictures += 1

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.report
            self.take()

    def shows(self, pattern):
        self.until(lambda: re.search(pattern, self.report.get("title", "")))

    def is_dropped(self):
        """Reads on without answering. A link that stays open times out, which is an error."""
        try:
            while self.link.recv():
                pass
        except (websocket.WebSocketConnectionClosedException, ConnectionError):
            pass
        return True
