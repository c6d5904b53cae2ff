"""The short commands. Imports are lazy, so that none waits for another's modules."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
lazy import json

from lighting.tools.capture.names import COPY, NAMES, shaded_in
from lighting.tools.errors import LightingError, ctrl_c_unwrapped, say, warn
from lighting.tools.lab.options import settings_from
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import commands as messages
from lighting.tools.shell import command_line
lazy from lighting.host.window import NoWindowError
lazy from lighting.tools.capture.calls import as_json, as_text
lazy from lighting.tools.cli import copies
lazy from lighting.tools.files import refuse_anothers
lazy from lighting.tools.gpu import pictures
lazy from lighting.tools.gpu.offscreen import offscreen_context
lazy from lighting.tools.lab import probe_text
lazy from lighting.tools.lab.fonts import use_a_drawable_language
lazy from lighting.tools.lab.stage import Stage
lazy from lighting.tools.ui.app import App

OUT = Path("out")


def run(arguments: Namespace) -> None:
    settings = checked_settings(arguments)
    try:
        with ExitStack() as stack, suppress(KeyboardInterrupt), ctrl_c_unwrapped():
            App(stack, settings, arguments.paused).run(arguments.frames)
    except NoWindowError as reason:
        with offscreen_stage(settings) as stage:
            name = (
                Path(stage.own_pane.runner.scene.name).name
                if os.sep in settings.lesson
                else settings.lesson
            )
            path = OUT / (f"{name}-split.gif" if settings.split else f"{name}.gif")
            refuse_anothers(path)
            say(f"No window opened, because {reason}.\n{_write_animation(stage, path)}")


def render(arguments: Namespace) -> None:
    use_a_drawable_language()
    settings, path = checked_settings(arguments), arguments.output
    is_animation = pictures.is_animation(path)
    if not is_animation and (arguments.duration or arguments.fps):
        raise LightingError("--duration and --fps need an animation: name.gif or name-%03d.png")
    with offscreen_stage(settings) as stage:
        if is_animation:
            say(_write_animation(stage, path, arguments.duration, arguments.fps))
        else:
            pictures.write_png(path, stage.picture(stage.settings.seconds))
            say(f"Wrote {path}")


def probe(arguments: Namespace) -> None:
    settings = checked_settings(arguments, probe=(arguments.x, arguments.y))
    with offscreen_stage(settings) as stage:
        stage.draw(stage.settings.seconds)
    assert stage.probe
    say(json.dumps(stage.probe.as_json()) if arguments.json else probe_text.as_text(stage.probe))


def trace(arguments: Namespace) -> None:
    with offscreen_stage(checked_settings(arguments), traces=True) as stage:
        calls = stage.own_pane.frame.calls
        if arguments.setup:
            calls = stage.own_pane.runner.setup + calls
    say(as_json(calls) if arguments.json else as_text(calls))


def copy(arguments: Namespace) -> None:
    lesson, vertex, fragment = copies.copy_lesson(
        arguments.lesson, arguments.folder, arguments.blank
    )
    say(messages.COPIED_LESSON(lesson=lesson, vertex=vertex.name, fragment=fragment.name))
    say(command_line("lighting", "run", str(lesson)))
    if arguments.blank:
        say(messages.NEXT_STEP())
        say(command_line("lighting", "check", str(lesson), "--watch"))


def shaders(arguments: Namespace) -> None:
    copied = len(copies.copy_shaders(arguments.folder))
    kept = len(copies.built_in_shaders()) - copied
    note = f", and kept the {kept} already there" if kept else ""
    say(f"Copied {copied} shaders to {arguments.folder}{note}. Edit them while this runs:")
    say(command_line("lighting", "run", "point", "--shaders", str(arguments.folder)))


def warn_of_copies_here(arguments: Namespace) -> None:
    """In every command, a copy in this folder wins over the built-in lesson of its name."""
    for name in NAMES:
        if name in arguments.words and Path(name, COPY).is_file():
            warn(messages.COPY_IS_HERE(name=name))


def checked_settings(arguments: Namespace, **overrides: object) -> Settings:
    settings = settings_from(arguments, **overrides)
    if (folder := settings.shaders) and not folder.is_dir():
        raise LightingError(f"--shaders: {folder} is not a folder")
    is_ours = os.sep not in settings.lesson
    if folder and is_ours and not shaded_in(folder):
        raise LightingError(
            f"--shaders: {folder} has no file named after a lesson, such as point.vert; "
            "`lighting shaders DIR` makes copies to edit"
        )
    return settings


@contextmanager
def offscreen_stage(settings: Settings, traces: bool = False) -> Iterator[Stage]:
    with offscreen_context(), closing(Stage(settings, traces)) as stage:
        for problem in stage.problems():
            warn(problem)
        yield stage


def _write_animation(
    stage: Stage, path: Path, seconds: float | None = None, fps: float | None = None
) -> str:
    count = pictures.write_animation(
        path,
        lambda elapsed: stage.picture(stage.settings.seconds + elapsed),
        seconds or stage.own_pane.runner.scene.cycle_seconds,
        fps or pictures.DEFAULT_FPS,
    )
    return f"Wrote {count} frames to {path}"
