"""Finds which lesson each canvas of a live page is, and whether it draws that lesson's picture."""

from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import numpy as np

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.browser.page import Canvas
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import Replay, ReplayError, present
from lighting.tools.capture.snapshot import Frame, Snapshot
from lighting.tools.check.check import judge
from lighting.tools.check.roles import Roles, find_roles, object_to_clip
from lighting.tools.compare import differences, pixels
from lighting.tools.compare.alignment import align
from lighting.tools.compare.comparison import Comparison, Pair
from lighting.tools.errors import LightingError
from lighting.tools.glsl.notes import COLOUR
from lighting.tools.gpu.framebuffer import over_white
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.vectors import Array, as_bytes

# A page that counts frames may count before or after it draws, and once more when it starts.
_HEAD_STARTS = (0, 1, 2, -1, -2)


def compare_page(
    canvases: list[Canvas], source: str, settings: Settings, is_named: bool, replay: Replay
) -> list[Comparison]:
    for canvas in canvases:
        if canvas.snapshot.gave_up:
            raise LightingError(canvas.snapshot.gave_up)
    drawn = [canvas for canvas in canvases if any(frame.draws for frame in canvas.snapshot.frames)]
    working = [canvas for canvas in drawn if not canvas.snapshot.failure]
    if not working:
        failure = next(filter(None, (canvas.snapshot.failure for canvas in canvases)), None)
        raise LightingError(failure.text if failure else "the page never draws")

    results = []
    for canvas in working:
        with ExitStack() as stack:
            names = [settings.lesson] if is_named else _likely_lessons(canvas.snapshot, replay)
            ports = [_Port(stack, replace(settings, lesson=name), canvas, replay) for name in names]
            results.append((canvas, *_best(ports, canvas, source)))
    if is_named:  # the canvas that fits
        results = [
            min(results, key=lambda found: (found[1].word != "match", _distance(found[1].pairs)))
        ]
    for canvas, result, article in results:
        _explain(result, canvas, article, replay)
        if len(canvases) > 1:
            result.name += f" (canvas {canvases.index(canvas) + 1})"
    return [result for _, result, _ in results]


class _Port:
    """A lesson, drawn at the page's size and at the page's own moments."""

    def __init__(
        self, stack: ExitStack, settings: Settings, canvas: Canvas, replay: Replay
    ) -> None:
        self.name, self._canvas, self._replay = settings.lesson, canvas, replay
        self._roles: dict[object, Roles] = {}
        if self.name == "directional":
            settings = replace(settings, no_ambient=False)
        settings = replace(
            settings, samples=0, size=canvas.snapshot.frames[-1].size, **_clicked(canvas)
        )
        self.runner: Runner = stack.enter_context(
            closing(Stage(settings, traces=True))
        ).own_pane.runner

    def pair(self, theirs: Frame) -> Pair:
        camera = self._camera(theirs)
        scene = replace(self.runner.scene, size=theirs.size)
        projection, (width, height) = (
            self.runner.lesson.scene.projection_matrix,
            self._canvas.css_size,
        )
        # A page may take its aspect from the size at which it shows, and then looks as ours does.
        lenses = [projection, lambda _: projection(width / height)][: 1 + bool(width * height)]
        clocks = dict.fromkeys((theirs.seconds, *theirs.other_seconds))
        moments = [
            max(clock + start / FRAMES_A_SECOND, 0) for start in _HEAD_STARTS for clock in clocks
        ]
        best = (np.inf, lenses[0], moments[0])
        for lens in lenses * (camera is not None):
            self.runner.change(replace(scene, projection_matrix=lens))
            for seconds in dict.fromkeys(moments):
                if best[0] > 1e-3 and (gap := self._gap(seconds, camera)) < best[0] - 1e-4:
                    best = (gap, lens, seconds)
        _, lens, seconds = best if best[0] < 0.05 else (0, lenses[0], moments[0])
        self.runner.change(replace(scene, projection_matrix=lens))
        pair = Pair.of(theirs, self.runner.take(seconds), theirs.label, is_page=True)
        if (
            not pair.difference.matches
            and pair.difference.worst_off_edges <= 1
            and self._edges_agree(pair)
        ):
            remark = "Only edge pixels differ, and on one driver none do."
            return pair._replace(difference=pair.difference._replace(matches=True), remark=remark)
        return pair

    def _camera(self, frame: Frame) -> Array | None:
        draw = frame.draws[-1]
        key = (draw.vertex.text, draw.fragment.text)
        try:
            if key not in self._roles:
                self._roles[key] = find_roles(self._replay, draw)
        except ReplayError:
            return None
        return object_to_clip(self._replay, draw, self._roles[key])

    def _gap(self, seconds: float, camera: Array | None) -> float:
        ours = self._camera(self.runner.draw(seconds))
        return (
            np.inf if ours is None or camera is None else float(abs(ours - camera)[[0, 1, 3]].max())
        )

    def _edges_agree(self, pair: Pair) -> bool:
        """On a small canvas the edges are a large share. So draw both again, on one driver."""
        pictures = []
        for frame in pair.theirs, pair.trusted:
            picture: Array = np.zeros((300, 400, 4), np.uint8)
            for draw in frame.draws:
                try:
                    colours = self._replay.at_pixels(
                        replace(draw, viewport=(0, 0, 400, 300)), [COLOUR], (0, 0, 400, 300)
                    )[0]
                except ReplayError:
                    return False
                picture = np.where(present(colours), as_bytes(colours), picture)
            pictures.append(picture)
        is_whole = all(draw.viewport == (0, 0, *pair.theirs.size) for draw in pair.theirs.draws)
        return is_whole and pixels.measure(*pictures).matches


def _best(ports: list[_Port], canvas: Canvas, source: str) -> tuple[Comparison, Snapshot]:
    """The first lesson that matches. If none does, the first is the one that was aimed at."""
    frames = [frame for frame in canvas.snapshot.frames if frame.draws]
    fitting = (
        port for port in ports if len(ports) > 1 and port.pair(frames[-1]).difference.matches
    )
    port = next(fitting, ports[0])
    pairs = [port.pair(frame) for frame in frames]
    result = Comparison(port.name, source, "your page", pairs, notes=list(canvas.snapshot.notes))
    result.setup_rows = align(canvas.snapshot.setup, port.runner.setup + pairs[0].trusted.calls)
    if all(np.array_equal(frame.pixels, frames[0].pixels) for frame in frames):  # type: ignore[arg-type]
        result.unchecked = (
            "the page never turns, so whether its normals follow the turn was not checked; "
            "if it waits for something other than a switch, use --click SELECTOR"
        )
    return result, Snapshot([pair.trusted for pair in pairs], shows_through=True)


def _explain(result: Comparison, canvas: Canvas, article: Snapshot, replay: Replay) -> None:
    if result.failed:
        frames = [replace(pair.theirs, seconds=pair.trusted.seconds) for pair in result.pairs]
        result.explain(replace(canvas.snapshot, frames=frames), article, result.name, replay)
        return
    theirs, ours = result.pairs[-1].theirs, result.pairs[-1].trusted
    means = list(differences.in_the_means(theirs.draws[-1], ours.draws[-1]))
    means += ["another clear colour, which looks the same on a white page"] * (
        not np.allclose(theirs.background, ours.background)
    )
    means += [f"a canvas of {theirs.size[0]}x{theirs.size[1]} that CSS resizes"] * (
        canvas.css_size != theirs.size
    )
    means += ["other calls in each frame"] * (result.calls == "differ")
    if means:
        result.notes.append(f"It draws the same picture by other means: {'; '.join(means)}.")


def _likely_lessons(snapshot: Snapshot, replay: Replay) -> list[str]:
    """The likeliest first: by the kind of light if that shows, and else by the background."""
    frame = next(frame for frame in snapshot.frames[::-1] if frame.draws)
    assert frame.pixels is not None
    _, attempt = judge(replace(snapshot, frames=[frame]), replay)
    has_bulb = bool(over_white(frame.pixels[:1, :1]).min() > 128)
    if attempt and attempt.truth:
        has_bulb = attempt.has_bulb
    if not has_bulb:
        return ["directional"]
    per_fragment = attempt and attempt.roles.dot and not attempt.roles.dot.in_vertex_shader
    return ["point-per-fragment"] if per_fragment else ["point", "point-stale"]


def _clicked(canvas: Canvas) -> dict[str, Any]:
    """What --click did to the bulb or the ambient switch is the reader's choice, not a mistake."""
    draws, before = canvas.snapshot.frames[-1].draws, canvas.before_clicks
    if not (draws and before):
        return {}
    changed = {
        n: v.tolist()
        for n, v in draws[-1].uniforms.items()
        if not np.array_equal(v, before.get(n, v))
    }
    light = changed.get("u_LightPosition", [])
    changes: dict[str, Any] = {"light": tuple(light)} if len(light) == 3 else {}
    return changes | ({"no_ambient": True} if changed.get("u_AmbientColor") == [0, 0, 0, 1] else {})


def _distance(pairs: list[Pair]) -> float:
    return float(np.mean([pair.difference.each.mean() for pair in pairs]))
