"""What the commands say themselves: about their arguments, and around a verdict."""

from lighting.tools.messages import Message

COPY_IS_HERE = Message("{name} means ./{name} here, and not the built-in lesson")

NO_SUCH_PATH = Message("{path}: no such file or folder")
NOTHING_IN_FOLDER = Message(
    "{path} has no one script or page, and no shader named after a lesson; name a file"
)
NOT_CHECKABLE = Message(
    "{path}: check takes a .py, a .html, or a lesson's shader, such as point.vert"
)
CLICK_NEEDS_PAGE = Message("--click is for a page, and {path} is none")
PYTHON_NEEDS_SCRIPT = Message("--python and `-- ARGS` are for a script, and {path} is none")

WATCH_NEEDS_FILES = Message("--watch needs files to watch; name the page's file, not its address")
WATCH_NEEDS_ONE = Message("--watch takes one PATH")
WATCHING = Message("watching for a save; Ctrl-C stops")
SAVED_AT = Message("---- saved at {time} ----")

OUR_ERROR = Message("lighting itself failed on it, with {error}; --debug shows where")
WORKER_STOPPED = Message("the driver crashed or hung while it was judged; try it by itself")
CANVAS = Message("canvas {number}")
OF_PART = Message("{name}: {text}")
PART_IS = Message("{name} is {verdict}.")
ALL_RIGHT = Message("all {count} are lit as their geometry says")
TALLY = Message("{right} right, {wrong} wrong, {unchecked} unchecked")
REPORT = Message("Report: {path}")

COPIED_LESSON = Message("Wrote {lesson}, {vertex} and {fragment}. Edit them while this runs:")
NEXT_STEP = Message("This names the next step to type:")
