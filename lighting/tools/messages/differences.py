"""How an attempt differs from the article's own scene."""

from lighting.tools.messages.mistakes import mistake

_CONVERT = "convert it: pyglm and gl-matrix take radians, and cuon-matrix degrees"
VIEW_IN_DEGREES = mistake(
    "angle-units",
    "the field of view of {degrees}° is given in degrees, where radians are expected",
    _CONVERT,
)
VIEW_IN_RADIANS = mistake(
    "angle-units",
    "the field of view of {degrees}° is given in radians, where degrees are expected",
    _CONVERT,
)
TURN_IN_DEGREES = mistake(
    "angle-units", "the angle of the turn is given in degrees, where radians are expected", _CONVERT
)
TURN_IN_RADIANS = mistake(
    "angle-units", "the angle of the turn is given in radians, where degrees are expected", _CONVERT
)
MULTIPLIED = mistake(
    "terms",
    "ambient and diffuse light are multiplied: a face goes from black to only {level}",
    "add the two terms",
)
REVERSED = mistake(
    "light-reversed",
    "`{way}` is the reverse of the article's way to the light",
    "negate it once, in the program or in the shader",
)

_RESTORE = "go back to the article's value"
_IN_THE_WORLD = "send the article's value, and keep the light and the normal in world space"
_SUM = "hold your sum against the article's, term by term"
BACKGROUND = mistake(
    "unexplained", "the background is {value}, and the article's {expected}", _RESTORE
)
FIELD_OF_VIEW = mistake(
    "unexplained", "the field of view is {value:.1f}°, and the article's {expected:.1f}°", _RESTORE
)
SPEED = mistake(
    "unexplained", "it turns {value:.1f}° while the article's cube turns {expected:.1f}°", _RESTORE
)
OTHER_WAY = mistake(
    "unexplained",
    "it turns the other way, or about another axis, than the article's cube",
    _RESTORE,
)
CAMERA = mistake(
    "unexplained", "the camera, or where the object stands, is not the article's", _RESTORE
)
A_BULB = mistake("unexplained", "the light is a bulb, and the article's has only a direction", _SUM)
A_DIRECTION = mistake(
    "unexplained", "the light has only a direction, and the article's is a bulb", _SUM
)
NORMALS_TURN = mistake(
    "unexplained", "its normals turn with the cube, and this demo's do not", _SUM
)
BULB = mistake(
    "unexplained", "the bulb is at {value}, and the article's at {expected}", _IN_THE_WORLD
)
DIRECTION = mistake(
    "unexplained", "the way to the light is {value}, and the article's {expected}", _IN_THE_WORLD
)
UNIFORM = mistake("unexplained", "`{name}` is {value}, and the article's {expected}", _RESTORE)
AMBIENT = mistake("terms", "the ambient term is {value}, and the article's {expected}", _SUM)
DIFFUSE = mistake(
    "terms", "the diffuse term at its fullest is {value}, and the article's {expected}", _SUM
)
TURNED_AWAY = mistake(
    "terms",
    "a face turned from the light gets another shade than the article's sum gives it",
    "clamp the cosine only if the article does",
)
PER_VERTEX = mistake(
    "terms",
    "it lights per vertex, and the article per fragment",
    "do the sum in the fragment shader",
)
PER_FRAGMENT = mistake(
    "terms", "it lights per fragment, and the article per vertex", "do the sum in the vertex shader"
)
