"""What is said about running a page in the browser."""

from lighting.tools.messages import Message

NO_PAGE = Message("there is no page at {path}")
NO_PLAYWRIGHT = Message("Playwright did not start (Debian: sudo apt install libatomic1)")
NO_BROWSER = Message("no browser found")
BROWSER_FAILED = Message("{name} did not start: {cause}")
INSTALL_BROWSER = Message(
    "Install Chrome, Edge or Chromium (Debian: sudo apt install chromium), "
    "or set LIGHTING_BROWSER to its path."
)
SERVER_ANSWERED = Message("{address}: the server answered {status}")
NO_MATCH = Message("{option}: `{selector}` matches nothing on the page")
NO_SELECTOR = Message("{option}: `{selector}` is not a selector")

# Why a page could not be watched.
NEVER_FINISHES = Message(
    "the page did not finish in {seconds} s: a script never stops, "
    "or something is slow to load (--timeout allows more)"
)
LOST = Message("the page crashed or left for another ({cause}); name the page that draws")
NO_WEBGL = Message("the browser could not give the page a WebGL context; try another browser")
NO_CANVAS = Message("the page has no WebGL canvas; if a control makes one, try --click SELECTOR")
NO_CANVAS_THERE = Message("`{selector}` has no WebGL canvas; try without --canvas")
TRY_INNER_FRAME = Message("the page has no WebGL canvas; try its frame, {address}")
NEVER_DRAWS = Message(
    "the page never draws; if it waits for a control, name that with --click SELECTOR"
)
NOT_SERVED = Message(
    "the page asked for {path}, which lighting does not serve, as it is hidden or may be private; "
    "put it and the page in a folder of their own, or start a server and give its address"
)
LACKS_FILE = Message("the page could not load {name}; try again when that is there")

# What stopped it.
SCRIPT_ERROR = Message("the page has a script error: {error}")
DOES_NOT_COMPILE = Message("a shader does not compile: {cause}")
DOES_NOT_LINK = Message("the shaders do not link: {cause}")

# Notes.
SWITCHED_ON = Message("It was started with a click on “{name}”.")
HAS_SCRIPT_ERROR = Message("The page has a script error: {error}")
HAS_BROKEN_SHADER = Message("A shader that the page does not use fails to compile or link.")
COULD_NOT_LOAD = Message("The page could not load {name}.")

# The labels of frames.
FRAME = Message("frame {number}")
SLIDER_MOVED = Message("with the slider “{name}” moved to {value}")

# What a draw may use that cannot be replayed.
GPU_BUFFERS = Message("buffers that the GPU fills")
MATRIX_ATTRIBUTE = Message("a matrix as an attribute")
PACKED_ATTRIBUTE = Message("a packed attribute")
PRIMITIVE_RESTART = Message("primitive restart")
