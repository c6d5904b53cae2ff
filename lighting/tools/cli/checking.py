"""`lighting check`: of one submission, again on each save, or of a class."""

import glob
import json
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from lighting.tools.capture.browser.page_files import web_address, without_secrets
from lighting.tools.cli import reports
from lighting.tools.cli.checker import Checker
from lighting.tools.cli.commands import OUT
from lighting.tools.cli.submission import find_submission
from lighting.tools.errors import LightingError, describe, say, warn
from lighting.tools.messages import commands as messages
from lighting.tools.watch import LOOK_SECONDS
lazy from lighting.tools.check.verdict import Verdict
lazy from lighting.tools.cli.classroom import check_all
lazy from lighting.tools.report.report import write_verdicts


def check(arguments: Namespace) -> int:
    paths = [path for typed in arguments.paths for path in _expanded(typed)]
    if len(paths) == 1:
        _refuse_unused_options(paths[0], arguments)
    elif arguments.watch:
        raise LightingError(messages.WATCH_NEEDS_ONE())
    with Checker(arguments) as checker:
        if arguments.watch:
            _watch(checker, paths, arguments)
        return _check_once(checker, paths, arguments)


def _expanded(path: str) -> list[str]:
    """Windows' shells leave `class/*` to the command."""
    if "*" not in path or Path(path).exists():
        return [path]
    return sorted(glob.glob(path)) or [path]  # noqa: PTH207


def _refuse_unused_options(path: str, arguments: Namespace) -> None:
    kind, name = find_submission(path).kind, without_secrets(path)
    if arguments.watch and web_address(path):
        raise LightingError(messages.WATCH_NEEDS_FILES())
    if arguments.click and kind != "page":
        raise LightingError(messages.CLICK_NEEDS_PAGE(path=name))
    if (arguments.python or arguments.args) and kind != "script":
        raise LightingError(messages.PYTHON_NEEDS_SCRIPT(path=name))


def _check_once(checker: Checker, paths: list[str], arguments: Namespace) -> int:
    report = reports.fresh_report(arguments.output, OUT / "check")
    names = [without_secrets(path) for path in paths]
    if len(paths) == 1:
        verdicts = [checker.check(find_submission(paths[0]))]
        say(_as_json(names[0], verdicts[0]) if arguments.json else verdicts[0].as_text())
    else:
        verdicts = _check_class(paths, names, arguments)

    command = reports.typed_command(arguments.words)
    write_verdicts(report, command, list(zip(names, verdicts, strict=True)))
    if not arguments.json:
        say(messages.REPORT(path=report))
    return 0 if all(verdict.word == "right" for verdict in verdicts) else 1


def _watch(checker: Checker, paths: list[str], arguments: Namespace) -> NoReturn:
    _check_once(checker, paths, arguments)  # what fails now is the command's, and no save mends it
    while True:
        warn(messages.WATCHING())
        while not checker.watch.saved():
            time.sleep(LOOK_SECONDS)
        if not arguments.json:
            say(f"\n{messages.SAVED_AT(time=time.strftime('%X'))}\n")
        try:
            _check_once(checker, paths, arguments)
        except (LightingError, OSError) as error:
            warn(describe(error))


def _check_class(paths: list[str], names: list[str], arguments: Namespace) -> list[Verdict]:
    verdicts, width = [], max(map(len, names))
    with closing(check_all(paths, arguments)) as checked:
        for name, verdict in zip(names, checked, strict=True):
            verdicts.append(verdict)
            say(_as_json(name, verdict) if arguments.json else _as_row(name.ljust(width), verdict))
    if not arguments.json:
        words = [verdict.word for verdict in verdicts]
        tally = {word: words.count(word) for word in ("right", "wrong", "unchecked")}
        say(f"\n{messages.TALLY(**tally)}")
    return verdicts


def _as_json(name: str, verdict: Verdict) -> str:
    return json.dumps(verdict.as_json() | {"path": name})


def _as_row(name: str, verdict: Verdict) -> str:
    kinds = ", ".join(dict.fromkeys(cause.kind for cause in verdict.causes))
    return f"{name}  {verdict.word:9}  {kinds or verdict.headline}".replace("\n", " ")
