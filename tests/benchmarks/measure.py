"""Ways to time a command, and to run the baseline page in Chromium."""

import os
import queue
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import psutil

from tests.support import running


def output_of(command):
    return [float(word) for word in subprocess.check_output(command).split()]


def wall_seconds(command, check=True):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=check)
    return time.perf_counter() - start


def seconds_and_megabytes(command):
    """With nothing in Mesa's cache, as after each edit of a shader."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"MESA_SHADER_CACHE_DIR": cache}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def interleaved(rounds, **contestants):
    """The first contestant's median, and for each other one that times its median ratio to it.

    They take turns, so that a slow spell of the machine hits all alike and drops out of a ratio.
    """
    runs = [[run() for run in contestants.values()] for _ in range(rounds)]
    first = statistics.median(run[0] for run in runs)
    return {
        name: first * statistics.median(run[place] / run[0] for run in runs)
        for place, name in enumerate(contestants)
    }


def cores_used(process, warm_up=1.2, seconds=2.0, only_main_thread=False):
    """By the process and all of its children."""
    time.sleep(warm_up)
    parent = psutil.Process(process.pid)
    family = [parent, *parent.children(recursive=True)]

    def used():
        if only_main_thread:
            return {one.id: sum(one[1:]) for one in parent.threads() if one.id == parent.pid}
        times = {}
        for member in family:
            with suppress(psutil.NoSuchProcess):
                times[member] = sum(member.cpu_times()[:2])
        return times

    before = used()
    time.sleep(seconds)
    return sum(total - before[member] for member, total in used().items()) / seconds


def cores_of(command, **timing):
    with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        return cores_used(process, **timing)


@contextmanager
def chromium(site, **query):
    """A cold browser on the page. Yields once the page has drawn its first frame."""
    reports = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/report?"):
                reports.put(self.path.endswith("true"))
            super().do_GET()

        def log_message(self, *_):
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        command = [
            "chromium",
            f"--app=http://127.0.0.1:{server.server_port}/page.html?{urlencode(query)}",
            f"--user-data-dir={profile}",
            f"--window-size={min(query['width'], 800) + 40},{min(query['height'], 600) + 80}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            *("--no-first-run", "--disable-background-networking", "--disable-component-update"),
            *("--disable-sync", "--disable-quic", "--use-gl=angle", "--use-angle=swiftshader"),
        ]
        with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
            try:
                assert reports.get(timeout=60), "the page drew nothing"
                yield browser
            finally:
                server.shutdown()
