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


def wall_seconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_and_megabytes(command):
    """Wall time, and peak memory as the kernel saw it a moment before the exit."""
    start, peak_kb = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError), open(f"/proc/{process.pid}/status") as status:
                peak_kb = int(status.read().split("VmHWM:")[1].split()[0])
            time.sleep(0.005)
    assert process.returncode == 0, command
    return time.perf_counter() - start, peak_kb / 1024


def interleaved(rounds, **contestants):
    """Each contestant's median. They take turns, so that a slow spell hits all alike."""
    runs = [{name: run() for name, run in contestants.items()} for _ in range(rounds)]
    return {name: statistics.median(run[name] for run in runs) for name in contestants}


def cores_used(process, warm_up=1.2, seconds=2.0):
    """By the process and all of its children."""
    time.sleep(warm_up)
    parent = psutil.Process(process.pid)
    family = [parent, *parent.children(recursive=True)]

    def used():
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
    """A cold browser on the page. Yields it, what the page reported, and how long that took."""
    reports = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            if self.path.startswith("/report?"):
                reports.put(float(self.path.partition("?")[2]))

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
            *["--no-sandbox"] * (os.geteuid() == 0),
            *("--no-first-run", "--disable-background-networking", "--disable-component-update"),
            *("--disable-sync", "--disable-quic", "--use-gl=angle", "--use-angle=swiftshader"),
        ]
        start = time.perf_counter()
        with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
            try:
                report = reports.get(timeout=60)
                assert report >= 0, "the page drew nothing"
                yield browser, report, time.perf_counter() - start
            finally:
                server.shutdown()
