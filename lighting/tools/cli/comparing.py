"""`lighting compare`."""

from argparse import Namespace
from contextlib import closing

from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.capture.names import NAMES
from lighting.tools.cli import reports
from lighting.tools.cli.commands import OUT, checked_settings
from lighting.tools.errors import LightingError, say


def compare(arguments: Namespace) -> int:
    page, how = arguments.original, (arguments.canvas, arguments.click, arguments.timeout)
    if page is None and any(how):
        raise LightingError("--canvas, --click and --timeout need --original PAGE")
    path = reports.fresh_report(arguments.output, OUT / "compare")
    names = [arguments.lesson] if arguments.lesson else NAMES
    all_settings = [checked_settings(arguments, lesson=name) for name in names]
    visit = None if page is None else reports.visit(page, *how)

    from lighting.tools.capture.browser.page import canvases_of
    from lighting.tools.capture.replay import Replay
    from lighting.tools.compare import summary
    from lighting.tools.compare.compare_lesson import compare_lesson
    from lighting.tools.compare.compare_page import compare_page
    from lighting.tools.gpu.offscreen import offscreen_context
    from lighting.tools.report import old_report as report

    with offscreen_context(), closing(Replay()) as replay:
        if visit:
            source, is_named = without_secrets(page), bool(arguments.lesson)
            results = compare_page(canvases_of(visit), source, all_settings[0], is_named, replay)
        else:
            results = [compare_lesson(settings, replay) for settings in all_settings]
    report.write(path, reports.typed_command(arguments.words), comparisons=results)
    say(f"{summary.as_text(results)}\n\nReport: {path}")
    return 0 if all(result.word == "match" for result in results) else 1
