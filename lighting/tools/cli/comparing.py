"""`lighting compare`."""

from argparse import Namespace
from contextlib import closing

from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.capture.names import NAMES
from lighting.tools.cli import reports
from lighting.tools.cli.commands import OUT, checked_settings
from lighting.tools.errors import LightingError, say
from lighting.tools.messages.comparing import REPORT_AT
lazy from lighting.tools.capture.browser.page import canvases_of
lazy from lighting.tools.capture.replay import Replay
lazy from lighting.tools.compare.compare_lesson import compare_lesson
lazy from lighting.tools.compare.compare_page import compare_page
lazy from lighting.tools.compare.comparison import as_text, overall_word
lazy from lighting.tools.gpu.offscreen import offscreen_context
lazy from lighting.tools.report import report


def compare(arguments: Namespace) -> int:
    page = arguments.original
    if page is None and (arguments.canvas or arguments.click or arguments.timeout):
        raise LightingError("--canvas, --click and --timeout need --original PAGE")
    path = reports.fresh_report(arguments.output, OUT / "compare")
    names = [arguments.lesson] if arguments.lesson else NAMES
    all_settings = [checked_settings(arguments, lesson=name) for name in names]
    visit = None
    if page is not None:
        visit = reports.visit(page, arguments.canvas, arguments.click, arguments.timeout)

    with offscreen_context(), closing(Replay()) as replay:
        if visit is None:
            results = [compare_lesson(settings, replay) for settings in all_settings]
        else:
            source, is_named = without_secrets(page), bool(arguments.lesson)
            results = compare_page(canvases_of(visit), source, all_settings[0], is_named, replay)
    report.write_comparisons(path, reports.typed_command(arguments.words), results)
    say(f"{as_text(results)}\n\n{REPORT_AT(path=path)}")
    return 0 if overall_word(results) == "match" else 1
