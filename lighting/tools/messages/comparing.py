"""What `compare` says."""

from lighting.tools.messages import Message

HEADINGS = (
    Message("lesson"),
    Message("frames"),
    Message("calls"),
    Message("state"),
    Message("off edges"),
    Message("pixels off"),
    Message("verdict"),
)
CELLS = {
    "same": Message("same"),
    "differ": Message("differ"),
    "differs": Message("differs"),
    "match": Message("match"),
    "DIFFERENT": Message("DIFFERENT"),
    "UNCHECKED": Message("UNCHECKED"),
}
LEGEND = Message(
    "off edges: the largest difference away from edges (1/255 is allowed)\n"
    "pixels off: the most pixels beyond 1/255 in any frame (0.05% is allowed)"
)
REPORT_AT = Message("Report: {path}")

CANVAS = Message("canvas {number}")
LESSON_ON_CANVAS = Message("{lesson} (canvas {number})")
RECORDED_FROM = Message("{author}'s {page}, from {repository}, recorded in {browser}")
FRAME = Message("frame {number}")
MILLISECONDS = Message("{number} ms")
OTHER_WIDTH = Message("{label}, {width} wide")
BULB_MOVED = Message("{label}, bulb moved")
NO_AMBIENT = Message("{label}, no ambient")
FROM_BEHIND = Message("from behind")
FROM_BELOW = Message("from below")
LIGHT_MOVED = Message("light moved")

SLIDERS_MOVED = Message("The page's sliders had moved the bulb to {light}.")
NOT_RECORDED = Message("No recording shows this view, so the built-in lesson stands in.")
HEAD_START = Message(
    "It is a frame or two ahead of the recording or behind it, so the built-in lesson stands in."
)
ONLY_EDGES = Message("Only edge pixels differ, and on one driver none do.")

SEEN = Message("{share:.2%} of pixels differ, by {amount}/255 at pixel {x}, {y} ({label}).")
MEASURED = Message("As measured, {text}.")
CAUSED_AT = Message("What is sent at {lines} causes it.")
NO_REASON = Message("We cannot say why.")
EDITED = Message("{file} is edited.")
OTHER_CALLS = Message("Its calls differ from the original's, and draw the same picture.")
CONSTANT_LIGHT = Message(
    "Its light does not follow `scene.light`, so it stays where it is when a slider moves."
)
OPTIONS_CHANGED = Message("This command's options have changed the article's scene.")
NEVER_TURNS = Message(
    "The page never turns, so whether its normals follow the turn was not checked. "
    "If it waits for something other than a switch, use --click SELECTOR."
)
NO_ORIGINAL = Message("{name} has no original to compare with; `lighting check` judges any lesson")

ON_PURPOSE = {
    "link check": Message(
        "The link is checked before the program is used, because desktop GL raises an error where "
        "WebGL only warns."
    ),
    "one buffer": Message(
        "The point pages upload the same vertices into three buffers. One is enough."
    ),
    "by time": Message(
        "The point pages wait for a switch and then turn by frame count. The port turns by time "
        "from the start, so its first frame sends the same matrices once more."
    ),
}
