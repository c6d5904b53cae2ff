"""Checks many submissions: one browser here, and a process that judges for each core."""

import multiprocessing
import os
import signal
from argparse import Namespace
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from threading import Lock

from lighting.tools.cli.checker import Checker, unchecked
from lighting.tools.cli.process import prepare_process
from lighting.tools.cli.submission import Submission, find_submission
from lighting.tools.errors import LightingError
from lighting.tools.messages import commands as messages
from lighting.tools.messages import language, use_language
lazy from lighting.tools.capture.browser.visit import Visit
lazy from lighting.tools.check.verdict import Verdict

_MAX_WORKERS = 8  # each takes some 200 MB
_HUNG = 10  # times --timeout, which a script's runs and their judging stay far below


def check_all(paths: list[str], arguments: Namespace) -> Generator[Verdict]:
    """In the order given. Whatever goes wrong with one submission is its own verdict."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, len(paths), _MAX_WORKERS)
    idle: SimpleQueue[_Worker] = SimpleQueue()
    one_browser, classmates = Lock(), []
    for path in paths:
        with suppress(LightingError, OSError):  # its own row will say so
            classmates.append(Path(find_submission(path).target).resolve())

    def check(path: str) -> Verdict:
        worker = idle.get()
        try:
            submission, visit = find_submission(path), None
            if submission.kind == "page":
                with one_browser:
                    browser = checker.browser
                    visit = checker.new_visit(submission.target, classmates)
                browser.start(visit.run).result()
            return worker.check(submission, visit, _HUNG * checker.seconds)
        except Exception as error:
            if arguments.debug and not isinstance(error, LightingError):
                raise
            return unchecked(error)
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(count) as threads, Checker(arguments) as checker:
        for _ in range(count):
            idle.put(checker.enter_context(closing(_Worker(arguments))))
        yield from threads.map(check, paths)


class _Worker:
    """A process, as a submission's shader can crash or hang the driver that replays it."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments, self._is_closed = arguments, False
        self._start()

    def check(self, submission: Submission, visit: Visit | None, seconds: float) -> Verdict:
        with suppress(EOFError, OSError):
            self._pipe.send((submission, visit))
            if self._pipe.poll(seconds):
                verdict: Verdict = self._pipe.recv()
                return verdict
        if not self._is_closed:
            self._process.kill()
            self._start()
        raise LightingError(messages.WORKER_STOPPED())

    def close(self) -> None:
        self._is_closed = True
        self._process.terminate()  # it ends its script first
        self._process.join(10)
        self._process.kill()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, self._arguments, language()))
        self._process.start()
        far_end.close()


def _work(pipe: Connection, arguments: Namespace, lang: str) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the command's, which then ends us
    prepare_process()
    use_language(lang)
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError), Checker(arguments) as checker:
        while True:
            submission, visit = pipe.recv()
            try:
                verdict = checker.check(submission, visit)
            except (LightingError, OSError) as error:
                verdict = unchecked(error)
            pipe.send(verdict)
