"""The report's own words."""

from lighting.tools.messages import Message

VERDICTS = {
    "right": Message("The lighting is right"),
    "wrong": Message("The lighting is wrong"),
    "unchecked": Message("The lighting is not fully checked"),
    "match": Message("The same picture as the article's"),
    "DIFFERENT": Message("Not the article's picture"),
    "UNCHECKED": Message("Not fully compared"),
}
TALLY = Message("{right} right, {wrong} wrong, {unchecked} unchecked")
PICTURE, PATH, VERDICT = Message("Picture"), Message("Path"), Message("Verdict")
FOUND = Message("Found")
BACK = Message("Back to the list")
NEXT = Message("Next:")
ABOUT_KIND = Message("About `{kind}`")
YOURS, PUT_RIGHT = Message("Yours"), Message("Put right")
ENLARGE = Message("Enlarge")
WIPE = Message("Drag to wipe from one to the other")
FOOTER = Message("Made at {time} by `{command}`. The guides are in the source code's docs/ folder.")

SUBJECTS = {
    "port": Message("The port"),
    "shaders": Message("Your shaders"),
    "script": Message("Your script"),
    "page": Message("Your page"),
}
LESSON, ORIGINAL, DIFFERENCE = Message("The lesson"), Message("The original"), Message("Difference")
FRAMES_MATCH = Message("{matching} of {count} frames match")
MATCHES, DIFFERS = Message("matches"), Message("differs")
MORE = Message("more")
MEASURED = Message(
    "Off edges, the largest difference is {worst}/255 (1 is allowed). "
    "{share:.3%} of all pixels differ by more than 1/255 ({allowed:.2%} may)."
)
RING = Message("The ring marks the worst pixel, {x}, {y}.")
EDITED = Message("{name}, against the built-in shader")
LINES_LEFT_OUT = Message("{count} more lines are left out.")
FRAME_CALLS = Message("This frame's calls")
SET_UP_CALLS = Message("The calls that set up and draw the first picture")
CALLS_LEFT_OUT = Message("{count} more calls are left out.")
LINE = Message("Line")
MARKS = {
    "cause": Message("causes the difference"),
    "differs": Message("differs, and is not shown to matter"),
    "meant": Message("differs on purpose"),
    "same": Message("the same"),
}
