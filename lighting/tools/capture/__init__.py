"""One kind of snapshot, taken from a lesson, a script or a page, and ways to question it."""

FRAMES_A_SECOND = 60
FRAME_NUMBERS = (0, 15, 42, 90, 201, 336)  # those looked at; each a whole number of milliseconds
