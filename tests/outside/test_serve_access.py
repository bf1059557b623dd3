"""What the server of --serve refuses, and what a refusal costs those who may watch."""

import socket
import subprocess
import time

import pytest
import websocket
from serving import LAPLACE, Page, Served

ENDLESS = "run plummer --n 30 --until 1e7 --threads 1 --no-snapshots --serve"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "secret.txt").write_text("not for the web")
    with Served(folder, ENDLESS) as running:
        yield running


def answer_to(served, request):
    with served.connect() as link:
        try:
            link.sendall(request)
            return link.makefile("rb").read()
        except ConnectionError:
            return b""


def status_of(served, target, headers="Host: 127.0.0.1", method="GET"):
    answer = answer_to(served, f"{method} {target} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    assert b"not for the web" not in answer
    return int(answer.split()[1])


def test_it_prints_the_addresses_and_the_tunnel(served):
    assert served.says(r"serving http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}\n")
    assert served.says(f"ssh -L {served.port}:127.0.0.1:{served.port} ")
    assert served.url != served.viewer_url
    assert "warning" not in served.log.read_text()


def test_the_page_is_self_contained(served):
    answer = answer_to(served, f"GET /?{served.query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    assert b"200 OK" in answer and b"<canvas" in answer and b"default-src 'none'" in answer
    assert b"src=" not in answer and served.query.encode() not in answer


@pytest.mark.parametrize("query", ["", "?token=", "?token=0", "?{}0", "?x{}", "#{}"])
@pytest.mark.parametrize("path", ["/", "/stream", "/secret.txt"])
def test_every_request_needs_the_token(served, path, query):
    assert status_of(served, path + query.format(served.query)) == 403


@pytest.mark.parametrize(
    "path", ["/secret.txt", "/../secret.txt", "/%2e%2e/secret.txt", "//", "/page.html", "/stream"]
)
def test_no_path_is_a_file(served, path):
    assert status_of(served, f"{path}?{served.query}") == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ("Host: localhost:9", 200),
        ("Host: [::1]:9\r\nOrigin: http://[::1]:9", 200),
        ("Host: example.org", 403),
        ("Host: localhost.example.org", 403),
        ("Host: 192.0.2.1", 403),
        ("Host: localhost\r\nHost: example.org", 403),
        ("Accept: */*", 403),
        ("Host: localhost\r\nOrigin: http://example.org", 403),
        ("Host: localhost:8\r\nOrigin: http://localhost:9", 403),
        ("Host: localhost\r\nOrigin: null", 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(served, headers, status):
    assert status_of(served, f"/?{served.query}", headers) == status


def test_the_stream_refuses_them_too(served):
    for url, options in [(served.url, {"origin": "http://example.org"}), (served.url[:-1], {})]:
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            Page(url, **options)


def test_only_get_is_allowed(served):
    assert status_of(served, f"/?{served.query}", method="DELETE") == 405


@pytest.mark.parametrize(
    "request_text",
    [
        "\x16\x03\x01 no HTTP\r\n\r\n",
        "GET /?{} HTTP/1.1\r\nHost: localhost\r\nX: " + "x" * 8192 + "\r\n\r\n",
        "GET /?{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n",
        "GET /?{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\nab",
    ],
    ids=["malformed", "long header", "long body", "any body"],
)
def test_a_bad_request_gets_no_page(served, request_text):
    answer = answer_to(served, request_text.format(served.query).encode())
    assert answer == b"" or answer.startswith(b"HTTP/1.1 400")
    assert status_of(served, f"/?{served.query}") == 200


def test_stalled_requests_keep_nobody_out_and_are_dropped(served):
    stalled = [served.connect() for _ in range(200)]
    stalled[-1].sendall(b"GET /")
    assert status_of(served, f"/?{served.query}") == 200
    # A byte now and then does not put the deadline off.
    with pytest.raises(ConnectionError):
        for _ in range(100):
            stalled[-1].sendall(b"a")
            time.sleep(0.2)
    for link in stalled[:-1]:
        assert link.recv(1) == b""


@pytest.mark.parametrize(
    "message",
    ["{", "[]", '{"type": "shell"}', '{"type": "size", "width": "wide"}', "[" * 4000, " " * 4097],
    ids=range(6),
)
def test_a_bad_message_costs_only_its_link(served, message):
    page = Page(served.url)
    page.link.send(message)
    assert page.is_dropped()
    assert Page(served.url).controls


def test_it_listens_on_loopback_alone(served):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", served.port))


def test_another_address_is_warned_of(tmp_path):
    with Served(tmp_path, f"{ENDLESS} --listen 0.0.0.0") as served:
        assert served.says("warning: .*no encryption")
        assert status_of(served, f"/?{served.query}", f"Host: {socket.gethostname()}") == 200
        assert status_of(served, f"/?{served.query}", "Host: example.org") == 403
        assert status_of(served, "/") == 403


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--serve {}", "cannot listen on 127.0.0.1, port"),
        ("--serve 70000", "not a port"),
        ("--serve heat", "SOURCE goes before --serve"),
        ("--serve --listen anywhere", "numeric address"),
        ("--listen 0.0.0.0", "--serve"),
    ],
)
def test_bad_options_are_refused_before_the_run(served, tmp_path, options, cause):
    command = [LAPLACE, "run", "plummer", "--out", "a", *options.format(served.port).split()]
    outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (outcome.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in outcome.stderr
