"""What each command does. Each imports only what it needs, to start quickly."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from lighting.errors import LightingError, ctrl_c_unwrapped, say
from lighting.lab.options import settings_from
from lighting.lab.settings import Settings
from lighting.lessons import LESSONS
from lighting.shell import command_line

if TYPE_CHECKING:
    from lighting.compare.port import Port
    from lighting.lab.stage import Stage

OUT = Path("out")


def run(arguments: Namespace) -> None:
    # Not on a thread while the window opens, though that is quicker: importing numpy changes the
    # environment, and a driver that is reading it at that moment crashes.
    from lighting.host.window import NoWindowError
    from lighting.lab.app import App
    from lighting.lab.layout import open_window

    settings = _settings(arguments)
    try:
        with ExitStack() as stack, suppress(KeyboardInterrupt), ctrl_c_unwrapped():
            window = stack.enter_context(closing(open_window(settings)))
            App(stack, window, settings, arguments.paused, arguments.frames).run()
    except NoWindowError as reason:
        path = OUT / f"{settings.lesson}{'-split' * settings.split}.gif"
        written = _write_animation(settings, path, None, None)
        say(f"No window opened, because {reason}.\n{written}")


def render(arguments: Namespace) -> None:
    from lighting.host import pictures

    settings, path = _settings(arguments), arguments.output
    if pictures.is_animation(path):
        say(_write_animation(settings, path, arguments.duration, arguments.fps))
        return
    if arguments.duration or arguments.fps:
        raise LightingError("--duration and --fps need an animation: name.gif or name-%03d.png")
    with _offscreen_stage(settings) as stage:
        pictures.write_png(path, stage.picture(settings.seconds))
    say(f"Wrote {path}")


def probe(arguments: Namespace) -> None:
    from lighting.lab.probe_text import as_text

    settings = _settings(arguments, probe=(arguments.x, arguments.y))
    with _offscreen_stage(settings) as stage:
        stage.draw(settings.seconds)
    assert stage.probe
    say(json.dumps(asdict(stage.probe)) if arguments.json else as_text(stage.probe))


def trace(arguments: Namespace) -> None:
    from lighting.compare import listing
    from lighting.host.offscreen import offscreen_context

    settings = _settings(arguments)
    with offscreen_context(), closing(_port(settings, settings.samples)) as port:
        frame = port.trace_frame(settings.seconds)
    calls = port.setup + frame if arguments.setup else frame
    say(listing.as_json(calls) if arguments.json else listing.as_text(calls))


def compare(arguments: Namespace) -> int:
    from lighting.compare import recordings, report, summary
    from lighting.compare.check import check
    from lighting.host.offscreen import offscreen_context

    live = arguments.original is not None
    if live and not arguments.lesson:
        raise LightingError("--original needs a LESSON to compare the page with")
    if not live and (arguments.canvas or arguments.click or arguments.timeout):
        raise LightingError("--canvas, --click and --timeout need --original PAGE")
    names = [arguments.lesson] if arguments.lesson else list(LESSONS)
    all_settings = [_settings(arguments, lesson=name) for name in names]
    if live:
        from lighting.compare.live import record_page

        how = (arguments.canvas, arguments.click, arguments.timeout)
        originals = [record_page(LESSONS[arguments.lesson], arguments.original, *how)]
    else:
        originals = [recordings.load(name) for name in names]

    results = []
    with offscreen_context():
        for settings, original in zip(all_settings, originals, strict=True):
            with closing(_port(settings, samples=0)) as port:
                results.append(check(original, port))
    path = report.write(results, arguments.output or OUT / "compare")
    say(f"{summary.as_text(results)}\n\nReport: {path}")
    return 0 if all(result.matches for result in results) else 1


def shaders(arguments: Namespace) -> None:
    from lighting.host.shader_files import built_in_files, copy_shaders

    copied = len(copy_shaders(arguments.folder))
    kept = len(built_in_files()) - copied
    note = f", and kept the {kept} already there" if kept else ""
    say(f"Copied {copied} shaders to {arguments.folder}{note}. Edit them while this runs:")
    say(command_line("lighting", "run", "point", "--shaders", str(arguments.folder)))


def _settings(arguments: Namespace, **overrides: object) -> Settings:
    settings = settings_from(arguments, **overrides)
    if settings.shaders:
        from lighting.host.shader_files import check_folder

        check_folder(settings.shaders)
    return settings


@contextmanager
def _offscreen_stage(settings: Settings) -> Iterator["Stage"]:
    from lighting.host.offscreen import offscreen_context
    from lighting.lab.stage import Stage

    with offscreen_context(), closing(Stage(settings)) as stage:
        yield stage


def _write_animation(
    settings: Settings, path: Path, seconds: float | None, fps: float | None
) -> str:
    from lighting.host.pictures import DEFAULT_FPS, write_animation

    with _offscreen_stage(settings) as stage:
        count = write_animation(
            path,
            lambda elapsed: stage.picture(settings.seconds + elapsed),
            seconds or LESSONS[settings.lesson].article.cycle_seconds,
            fps or DEFAULT_FPS,
        )
    return f"Wrote {count} frames to {path}"


def _port(settings: Settings, samples: int | None) -> "Port":
    from lighting.compare.port import Port
    from lighting.host.shader_files import read_shaders
    from lighting.lab.views import scene_for

    shaders = read_shaders(settings.lesson, settings.shaders)
    return Port(LESSONS[settings.lesson], shaders, scene_for(settings), samples)
