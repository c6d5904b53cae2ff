"""Finds which lesson each canvas of a live page is, and whether it draws that lesson's picture."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from lighting.tools.capture.browser.page import Canvas
from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.check.judge import judge
from lighting.tools.check.survey import main_view
from lighting.tools.check.view import Inspector
from lighting.tools.compare.alignment import align
from lighting.tools.compare.article import pair_by_pose
from lighting.tools.compare.comparison import Comparison, Pair, has_run, is_still
from lighting.tools.compare.explanation import explain, mark_causes, same_on_one_driver
from lighting.tools.gpu.framebuffer import over_white
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import comparing as say
from lighting.tools.messages.mistakes import NOT_CHECKED


def compare_page(
    canvases: list[Canvas], source: str, settings: Settings, is_named: bool, replay: Replay
) -> list[Comparison]:
    """With `is_named`, only the canvas that fits the lesson of `settings` best."""
    results: dict[int, Comparison] = {}  # by the canvas's number
    for number, canvas in enumerate(canvases, 1):
        if has_run(canvas.snapshot):
            lessons = [settings.lesson] if is_named else _likely_lessons(canvas.snapshot, replay)
            tries = [_compare(canvas, source, lesson, settings, replay) for lesson in lessons]
            # If none matches, the likeliest is the one that was aimed at.
            results[number] = next((one for one in tries if not one.failed), tries[0])
    if is_named and results:
        best = min(results, key=lambda number: _misfit(results[number]))
        results = {best: results[best]}

    broken = []
    for number, canvas in enumerate(canvases, 1):
        snapshot = canvas.snapshot
        if result := results.get(number):
            if result.failed:
                found = explain(snapshot, result.pairs, result.name, replay)
                result.causes, result.differences = found
                mark_causes(result, result.worst.trusted, replay)
            if len(canvases) > 1:
                result.name = say.LESSON_ON_CANVAS(lesson=result.name, number=number)
        # Beside a working canvas, one that is merely unused is no fault: pages test for WebGL so.
        elif not results or (not is_named and (snapshot.failure or snapshot.refusals)):
            broken.append(_without_picture(snapshot, number, source, replay))
    return [*results.values(), *broken]


def _without_picture(snapshot: Snapshot, number: int, source: str, replay: Replay) -> Comparison:
    verdict = judge(snapshot, replay)
    result = Comparison(say.CANVAS(number=number), source, "page", [], causes=verdict.causes)
    result.unchecked = [NOT_CHECKED(why=why) for why in verdict.unchecked]
    result.notes = verdict.notes
    return result


def _compare(
    canvas: Canvas, source: str, name: str, settings: Settings, replay: Replay
) -> Comparison:
    frames = [frame for frame in canvas.snapshot.frames if frame.draws]
    settings = replace(_after_clicks(settings, canvas), lesson=name, seconds=0, samples=0)
    if name == "directional":
        settings = replace(settings, no_ambient=False)

    with closing(Stage(replace(settings, size=frames[-1].size), traces=True)) as stage:
        runner = stage.own_pane.runner
        scenes = [replace(runner.scene)]
        width, height = canvas.css_size
        if width and height:  # a page may take its aspect from the size at which it shows
            projection = runner.scene.projection_matrix(width / height)
            scenes.append(replace(runner.scene, projection_matrix=lambda _: projection))
        pairs = [pair_by_pose(frame, runner, scenes, replay) for frame in frames]
        setup_rows = align(canvas.snapshot.setup, runner.setup + pairs[0].trusted.calls)

    pairs = [_forgiving_edges(pair, replay) for pair in pairs]
    result = Comparison(settings.lesson, source, "page", pairs, setup_rows)
    result.notes += canvas.snapshot.notes
    if is_still(frames):
        result.unchecked.append(say.NEVER_TURNS())
    return result


def _forgiving_edges(pair: Pair, replay: Replay) -> Pair:
    """On a small canvas the edges are a large share, and two drivers disagree about them."""
    draws = pair.theirs.draws
    if pair.matches or pair.difference.worst_off_edges > 1:
        return pair
    fills_canvas = all(draw.viewport == (0, 0, *pair.theirs.size) for draw in draws)
    if fills_canvas and same_on_one_driver(draws, pair.trusted.draws, replay):
        forgiven = pair.difference._replace(matches=True)
        return pair._replace(difference=forgiven, remark=say.ONLY_EDGES())
    return pair


def _likely_lessons(snapshot: Snapshot, replay: Replay) -> list[str]:
    """The likeliest first: by the kind of light if that shows, and else by the background."""
    frame = next(frame for frame in snapshot.frames[::-1] if frame.draws)
    assert frame.pixels is not None
    view = main_view(Inspector(replay), frame)
    light = view.lights[0] if view and view.lights else None
    has_bulb = light.is_bulb if light else over_white(frame.pixels[:1, :1]).min() > 128
    if not has_bulb:
        return ["directional"]
    per_fragment = light and not light.dot.in_vertex_shader
    return ["point-per-fragment"] if per_fragment else ["point", "point-stale"]


def _after_clicks(settings: Settings, canvas: Canvas) -> Settings:
    """What --click did to the bulb or the ambient switch is the reader's choice, not a mistake."""
    before = canvas.before_clicks or {}
    for draw in canvas.snapshot.frames[-1].draws:
        for name, value in draw.uniforms.items():
            if np.array_equal(value, before.get(name, value)):
                continue
            if name == "u_LightPosition" and value.shape == (3,):
                settings = replace(settings, light=tuple(value.tolist()))
            elif name == "u_AmbientColor" and value.tolist() == [0, 0, 0, 1]:
                settings = replace(settings, no_ambient=True)
    return settings


def _misfit(result: Comparison) -> tuple[bool, float]:
    mean_difference = np.mean([pair.difference.each.mean() for pair in result.pairs])
    return result.word != "match", float(mean_difference)
