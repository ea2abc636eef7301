"""Real servers on loopback: nginx, moto's S3 and a Dask cluster."""

import socket
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import obstore
from obstore.store import S3Store

HOST = "127.0.0.1"
KEY_ID, SECRET = "dummy-key-id", "dummy-secret-key"

_TYPES = """types {
    application/vnd.stt.manifest+json json; application/vnd.stt.directory sttd; application/vnd.stt.pack sttp;
}"""
_CORS = "add_header Access-Control-Allow-Origin *;"
_CACHE = "add_header Cache-Control $cache;"
_GOOD = f"{_TYPES} {_CORS} {_CACHE}"
# Each serves the same folder in its own way.
SITES = {
    "good": _GOOD,
    "no-types": f"{_CORS} {_CACHE}",
    "no-cors": f"{_TYPES} {_CACHE}",
    "one-origin": f"{_TYPES} {_CACHE} add_header Access-Control-Allow-Origin https://own.example;",
    "all-immutable": f"{_TYPES} {_CORS} add_header Cache-Control 'max-age=31536000, immutable';",
    "none-immutable": f"{_TYPES} {_CORS} add_header Cache-Control no-cache;",
    "no-ranges": f"{_GOOD} max_ranges 0;",
    "gzip": f"{_GOOD} gzip on; gzip_types *; gzip_min_length 1;",
    "always-gzip": f"{_GOOD} gzip_static always;",
    "signed": f"{_GOOD} if ($arg_signature != open-sesame) {{ return 403 'bad signature $args'; }}",
    "get-only": f"{_GOOD} if ($request_method != GET) {{ return 403; }}",
    "login": f"{_GOOD} if ($http_authorization != 'Basic YWxpOm9wZW4tc2VzYW1l') {{ return 401; }}",
    "packs-refused": f"{_GOOD} if ($uri ~ sttp) {{ return 403; }}",
    "packs-failing": f"{_GOOD} if ($uri ~ sttp) {{ return 503; }}",
    "front-page": f"{_GOOD} error_page 404 =200 /index.html;",
    "all-html": "types {} default_type text/html;",
    "absent-refused": f"{_GOOD} if (!-f $request_filename) {{ return 403; }}",
}


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(command, log, port=None, **options):
    def listens():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        if port:
            wait_until(listens)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def nginx(program, home, site):
    """Yield the URL below which each of `SITES` serves the folder `site`."""
    port = free_port()
    locations = "\n".join(f"location /{name}/ {{ alias {site}/; {rules} }}" for name, rules in SITES.items())
    scratch = " ".join(
        f"{kind}_temp_path {home};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (home / "index.html").write_text("<!DOCTYPE html><title>Welcome</title>")
    (home / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {home}/pid; events {{}}
        http {{
            log_format brief '$request_method $uri $http_range $body_bytes_sent';
            access_log {home}/access.log brief; {scratch}
            map $uri $cache {{
                ~json$ 'max-age=60, must-revalidate'; default 'public, max-age=31536000, immutable';
            }}
            server {{ listen {HOST}:{port}; {locations} location /index.html {{ root {home}; }} }}
        }}""")
    with running([program, "-e", "stderr", "-p", home, "-c", home / "nginx.conf"], home / "log", port):
        yield f"http://{HOST}:{port}"


class Bucket:
    def __init__(self, endpoint):
        self.endpoint = endpoint
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.open(urllib.request.Request(f"{endpoint}/data", method="PUT"), timeout=60).close()

    def upload(self, prefix, objects, public=False):
        options = {"allow_http": True, "default_headers": {"x-amz-acl": "public-read"} if public else {}}
        config = {"endpoint": self.endpoint, "access_key_id": KEY_ID, "secret_access_key": SECRET}
        store = S3Store("data", prefix=prefix, config=config, client_options=options)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda key: obstore.put(store, key, objects[key]), objects))
        return f"s3://data/{prefix}"


@contextmanager
def moto(home):
    port = free_port()
    with running([sys.executable, "-m", "moto.server", "-H", HOST, "-p", port], home / "log", port):
        yield Bucket(f"http://{HOST}:{port}")


_DASK = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]


@contextmanager
def dask_scheduler(home):
    port = free_port()
    with running(
        [sys.executable, "-m", "distributed.cli.dask_scheduler", *_DASK, "--port", port], home / "log", port
    ):
        yield f"tcp://{HOST}:{port}"


def dask_worker(address, log, checkout):
    """It starts in the checkout, where it finds the tests' units."""
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *_DASK, "--no-nanny"]
    return running([*command, "--nthreads", 1, "--local-directory", log.parent], log, cwd=checkout)
