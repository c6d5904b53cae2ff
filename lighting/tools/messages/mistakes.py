"""What the judge says: each mistake with its next step, its own limits, and its notes."""

from typing import NamedTuple

from lighting.tools.messages import Message


class Mistake(NamedTuple):
    kind: str
    text: Message
    help: Message


def mistake(kind: str, text: str, help: str) -> Mistake:
    return Mistake(kind, Message(text), Message(help))


# Running
STOPS = mistake("does-not-run", "{failure}", "put that right first, then check again")
NO_SUCH_VARYING = mistake(
    "unexplained",
    "the fragment shader reads `{name}`, which the vertex shader does not hand on",
    "spell it alike in both shaders, and give it a value in the vertex shader",
)
NEVER_SWAPS = mistake(
    "nothing-drawn",
    "it draws, and never shows what it has drawn",
    "end each frame with `glfw.swap_buffers(window)` or `pygame.display.flip()`",
)
_DRAW = "in each frame, use your program and call drawArrays or drawElements"
NO_DRAW = mistake("nothing-drawn", "no draw call is made with a program in use", _DRAW)
NO_FRAME = mistake("nothing-drawn", "it ends without drawing a frame", _DRAW)
WIPED = mistake(
    "nothing-drawn",
    "its canvas stays one colour, though what it draws is sound",
    "clear before you draw, and not after",
)
NO_VERTEX_ARRAY = mistake(
    "nothing-drawn",
    "no vertex array object is bound",
    "make one, and bind it both while you set the attributes and while you draw",
)
_USE_PROGRAM = "call useProgram with this program first"
_LOOK_IT_UP = "give that call what getUniformLocation returns for `{name}`"
REFUSALS = {
    "no-program": mistake(
        "call-refused", "`{function}` is refused: no program is in use", _USE_PROGRAM
    ),
    "other-program": mistake(
        "call-refused",
        "`{function}` is refused: that location of `{name}` is not of the program in use",
        _USE_PROGRAM,
    ),
    "wrong-type": mistake(
        "call-refused",
        "`{function}` is refused: `{name}` is a {detail}, which it cannot set with these values",
        "use the call for that type, or declare the type that you send",
    ),
    "transpose": mistake(
        "call-refused",
        "`{function}` is refused: WebGL 1 takes only `false` for transpose",
        "pass false, and transpose the matrix yourself",
    ),
    "no-vertex-array": NO_VERTEX_ARRAY,
    "no-index-buffer": mistake(
        "indices",
        "`{function}` has no indices: no buffer is bound to ELEMENT_ARRAY_BUFFER",
        "bind one and fill it, while the vertex array is bound",
    ),
    "no-attribute": mistake(
        "attribute",
        "`{function}` is given -1, as the shaders use no attribute `{name}`",
        "spell it as the vertex shader does; one that the shaders never use is dropped",
    ),
    "int-offset": mistake(
        "attribute",
        "`{function}` is given a plain int, which PyOpenGL {detail} takes for an array",
        "pass the offset as `ctypes.c_void_p(offset)`",
    ),
    "other": mistake(
        "call-refused",
        "`{function}` is refused with {detail}",
        "check that call's arguments, and what is bound",
    ),
}

# Values that do not arrive
_SPELL = "look up `{name}`, spelt as in the shader"
NEVER_SET = mistake(
    "uniform-unset",
    "`{name}` is never set, so it is zero",
    "look up its location, and send it a value while the program is in use",
)
UNIFORM_MISSPELT = mistake(
    "uniform-unset",
    "`{name}` is never set: the program looks up `{asked}`, which the shaders lack",
    _SPELL,
)
NO_LOCATION = mistake(
    "uniform-unset",
    "`{name}` is never set, and this call sends a value to `undefined`",
    _LOOK_IT_UP,
)
ONLY_ZEROS = mistake("uniform-unset", "`{name}` holds only zeros", "fill it before you send it")
NOT_FINITE = mistake(
    "unexplained",
    "`{name}` holds numbers that are not finite",
    "look for a division by zero, a missing argument, or a camera that looks along its up axis",
)
ATTRIBUTE_MISSPELT = mistake(
    "attribute",
    "`{name}` gets no data: the program looks up `{asked}`, which the shaders lack",
    _SPELL,
)
NOT_ENABLED = mistake(
    "attribute",
    "`{name}` gets no data: its array is not enabled",
    "call both vertexAttribPointer and enableVertexAttribArray for it",
)
EMPTY_BUFFER = mistake(
    "attribute",
    "`{name}` reads from an empty buffer, or from none",
    "bind a buffer first, and fill it from a typed array: a plain JS array gives no bytes",
)

# Buffers
LAYOUT = mistake(
    "attribute",
    "`{name}` is read with {told}, and its data has {needed}",
    "give vertexAttribPointer {needed}; strides and offsets count bytes",
)
POINTER_REFUSED = mistake(
    "attribute",
    "this vertexAttribPointer is refused",
    "bind the buffer first, give a size of 1 to 4, and count the stride and the offset in bytes",
)
ATTRIBUTE_TYPE = mistake(
    "attribute", "`{name}` is read as {told}, and its buffer holds float32", "read it as FLOAT"
)
FLOAT64 = mistake(
    "attribute",
    "`{name}` is read as {told}, and its buffer holds float64",
    "make the array np.float32 or Float32Array",
)
RUNS_OUT = mistake(
    "attribute",
    "`{name}` runs out: as it is read, its buffer holds {held} vertices, and the draw uses {needed}",
    "check the draw's count, the stride, and that bufferData gets all the data, in bytes",
)
INDICES_RUN_OUT = mistake(
    "indices",
    "it draws {count} indices, and their buffer holds {held}",
    "check the draw's count, and that bufferData gets all the indices, in bytes",
)
INDEX_TYPE = mistake(
    "indices", "the indices are stored as {stored}, and drawn as {drawn}", "draw them as {needed}"
)
INDICES_TOO_WIDE = mistake(
    "indices",
    "the indices are stored in 64 bits, and drawn as {drawn}",
    "make the array np.uint32, and draw it as UNSIGNED_INT",
)
COUNT = mistake(
    "indices",
    "the draw's count is {count}, and the whole mesh takes {whole}",
    "draw {whole}, from the start",
)

# The camera
_ORDER = "multiply projection, then view, then model: the matrix on the right acts first"
_PLANES = "check the camera's place, and the projection's near and far planes"
VIEWPORT = mistake(
    "nothing-drawn",
    "the viewport is {viewport}, which covers nothing of the canvas",
    "set it to 0, 0, {width}, {height}",
)
TRANSPOSED = mistake(
    "matrix-transposed",
    "the shader gets {matrices} with rows for columns",
    "GL reads column by column: flip the call's transpose flag, or transpose what you send",
)
FROM_THE_RIGHT = mistake(
    "matrix-transposed",
    "the position stands on the left of {matrices}, which then act as their transposes",
    "write `matrix * position`, or else send them transposed",
)
ORDER = mistake("matrix-order", "{matrices} act in the wrong order", _ORDER)
PROJECTION_FIRST = mistake(
    "matrix-order", "in `{matrix}` the projection acts first, and not last", _ORDER
)
SWINGS = mistake(
    "matrix-order", "the object swings round the eye: in `{matrix}` it turns after the view", _ORDER
)
ENTRY_BY_ENTRY = mistake(
    "matrix-order",
    "`{matrix}` has only its diagonal, as when `*` multiplies entry by entry",
    "use `@` for numpy matrices",
)
WRONG_SIDE = mistake("matrix-order", "`{old}` applies the matrix's transpose", "write `{new}`")
BEHIND_THE_EYE = mistake("nothing-drawn", "the object is behind the eye", _PLANES)
TO_ONE_SIDE = mistake("nothing-drawn", "the object is out of view, off to one side", _PLANES)
PAST_A_PLANE = mistake(
    "nothing-drawn", "the object is not between the near and far planes", _PLANES
)
TOO_SMALL = mistake(
    "nothing-drawn",
    "the object is in view, and its triangles cover no pixel",
    "check its positions, and the scale in its matrices",
)

# Which faces show
_CULLING = "switch CULL_FACE off, or list each triangle anticlockwise as seen from outside"
DEPTH_OFF = mistake(
    "depth", "the depth test is off, so far faces cover near ones", "enable DEPTH_TEST"
)
NO_DEPTH_BUFFER = mistake(
    "depth",
    "there is no depth buffer, so far faces cover near ones",
    "ask for one when you make the context",
)
DEPTH_REVERSED = mistake(
    "depth",
    "the depth test keeps what is farther",
    "leave depthFunc at LESS, and put the near plane before the far one",
)
DEPTH_SETTINGS = mistake(
    "depth",
    "the depth test is set so that the nearest faces do not show",
    "leave depthFunc at LESS, depthMask true and clearDepth at 1",
)
DEPTH_NOT_CLEARED = mistake(
    "depth",
    "depth is never cleared, so each frame is hidden behind the ones before",
    "add DEPTH_BUFFER_BIT to the clear",
)
NEAR_PLANE = mistake(
    "depth", "every point gets the same depth", "give the projection a near plane above 0"
)
CULLED = mistake("unexplained", "face culling removes faces that should show", _CULLING)
ALL_CULLED = mistake("nothing-drawn", "face culling removes every face that should show", _CULLING)

# Normals
NORMAL_OFF_ITS_FACE = mistake(
    "normals-data",
    "`{name}` does not stand out of its own face: it is {normal} at {point}",
    "give each vertex the normal of its own face, pointing outward",
)
NORMALS_INWARD = mistake(
    "normals-data",
    "`{name}` points away from the side that shows",
    "make each normal point out of its face",
)
NORMAL_NEGATED = mistake(
    "normals-data", "`{old}` turns the normal into the object", "write `{new}`"
)
IN_THE_POSITIONS = mistake(
    "attribute",
    "`{name}` is read partly from the numbers of `{position}`",
    "bind the normals' buffer before this call, and check its stride and offset",
)
POSITIONS_FOR_NORMALS = mistake(
    "normals-data", "`{name}` is fed the positions, and not normals", "give it the normals' data"
)
_INVERT = "take the normal through the inverse-transpose of the model matrix"
_SEND = "for each draw, send the transpose of the inverse of the model matrix"
NORMALS_STALE = mistake(
    "normals-stale",
    "`{normal}` does not turn with the object, so each face keeps its unturned shade",
    _INVERT,
)
NOT_TRANSPOSED = mistake(
    "normal-matrix",
    "`{normal}` goes through the inverse of the model matrix, with no transpose",
    "transpose the matrix too, and put it on the left of the normal",
)
NOT_INVERTED = mistake(
    "normal-matrix",
    "`{normal}` goes through the transpose of the model matrix, with no inverse",
    _INVERT,
)
STRETCHED = mistake(
    "normal-matrix", "`{normal}` is stretched with the object, so it leans off the surface", _INVERT
)
TRANSLATED = mistake("normal-matrix", "a translation is added to `{normal}`", _INVERT)
W_IS_ONE = mistake(
    "normal-matrix",
    "a translation is added to `{normal}`, as its w is not 0",
    "write `{new}`, or use the inverse-transpose of the model matrix",
)
TWO_SPACES = mistake(
    "normal-matrix",
    "`{normal}` and the way to the light are in different spaces",
    "take the normal and the position to the same space: both world, or both eye",
)
OTHER_MATRIX = mistake(
    "normal-matrix",
    "`{normal}` does not stay square to the surface as the object is placed",
    _INVERT,
)
# The same, where the shader applies a uniform just as it was sent.
SENT = {
    NORMALS_STALE: mistake(
        "normals-stale",
        "`{matrix}` does not turn with the object, so each face keeps its unturned shade",
        _SEND,
    ),
    NOT_TRANSPOSED: mistake(
        "normal-matrix",
        "`{matrix}` is the inverse of the model matrix, with no transpose",
        "transpose it too, and only once: a transpose flag counts",
    ),
    NOT_INVERTED: mistake(
        "normal-matrix",
        "`{matrix}` is the transpose of the model matrix, with no inverse",
        "invert it too",
    ),
    STRETCHED: mistake(
        "normal-matrix",
        "`{matrix}` is the model matrix itself, which makes a stretched object's normals lean",
        _SEND,
    ),
    TRANSLATED: mistake("normal-matrix", "`{matrix}` adds its translation to `{normal}`", _SEND),
    TWO_SPACES: mistake(
        "normal-matrix",
        "`{matrix}` takes `{normal}` to another space than the way to the light is in",
        "make it from the same matrix that moves the position",
    ),
    OTHER_MATRIX: mistake(
        "normal-matrix", "`{matrix}` does not keep `{normal}` square to the surface", _SEND
    ),
}
NAME_DECIDED = Message(
    "{help}. By its name we take `{matrix}` to turn the object; if it moves the camera instead, all is well"
)
NORMAL_UNEXPLAINED = mistake(
    "unexplained",
    "`{normal}` is not square to the surface, and we cannot say why",
    "show it as a colour, and look",
)

# The way to the light
_NEGATE = "negate it once: here, or where the program sets the direction"
POSITION_STALE = mistake(
    "position-stale",
    "`{way}` starts from where the vertex was before it was placed",
    "take the position through the model matrix before you subtract it from the bulb's",
)
W_IS_ZERO = mistake(
    "position-stale",
    "`{way}` starts from a position that is turned and not moved, as its w is 0",
    "write `{new}`",
)
WAY_UNEXPLAINED = mistake(
    "unexplained",
    "`{way}` is not the way from the surface to any one point of the scene",
    "subtract the vertex's position from the bulb's, both in the normal's space",
)
LIGHT_RIDES = mistake(
    "unexplained",
    "`{way}` turns with the object, so no face ever changes its shade",
    "keep the model matrix away from the light",
)
FROM_THE_BULB = mistake(
    "light-reversed",
    "`{way}` points away from the bulb, and not to it",
    "write `{new}`",
)
COSINE_NEGATED = mistake(
    "light-reversed",
    "`{old}` negates the cosine, so the side away from the light is lit",
    "write `{new}`",
)
FROM_BEHIND = mistake(
    "light-reversed",
    "`{way}` leaves what shows nearly unlit, and its reverse would light it",
    _NEGATE,
)
FROM_BELOW = mistake(
    "light-reversed",
    "`{way}` makes the light come from below: in the article, `lightDirection` is the way that light travels",
    _NEGATE,
)
SENT_UPWARD = mistake(
    "light-reversed",
    "`{name}` points up, so the light comes from below",
    "send the way that the light travels, or else drop the shader's minus",
)

# The cosine, and the colour
NOT_UNIT = mistake(
    "not-unit",
    "`{vector}` has a length of {length}, so the dot product is not a cosine",
    "write `{new}`",
)
SHORTENED = mistake(
    "not-unit",
    "between the vertices, interpolation shortens `{vector}` to a length of {length}",
    "write `{new}`",
)
NOT_A_COSINE = mistake(
    "not-unit",
    "the dot product of `{normal}` and `{way}` is not their cosine",
    "make both of them vec3s of length 1",
)
LOSES_SIGN = mistake(
    "clamp",
    "the cosine of `{normal}` and `{way}` loses its sign, so a face turned away is lit",
    "write `{new}`",
)
STAYS_NEGATIVE = mistake(
    "clamp",
    "the cosine of `{normal}` and `{way}` stays negative, so a face turned away loses ambient light",
    "write `{new}`",
)
MULTIPLIED = mistake(
    "terms", "`{old}` multiplies two terms of light, which leaves no ambient light", "write `{new}`"
)
FALLS = mistake("terms", "`{old}` makes a face darker as it turns to the light", "write `{new}`")
RESPONSE_UNEXPLAINED = mistake(
    "unexplained",
    "the colour does not rise with the cosine of `{normal}` and `{way}`",
    "add the colour times that cosine to the ambient term",
)
SATURATED = mistake(
    "terms",
    "the shading is lost, as even a dimly lit face comes to {level} and GL shows at most 1",
    "keep colours between 0 and 1, and ambient light well under 1",
)
DOT_UNUSED = mistake(
    "terms",
    "the dot product of `{one}` and `{other}` does not reach the colour",
    "add it to the ambient term, times the colour",
)
NO_DIFFUSE = mistake(
    "terms",
    "there is no diffuse light: the colour depends on no normal",
    "add the colour times the dot product of the normal and the way to the light",
)
ALPHA = mistake(
    "alpha",
    "the lighting scales alpha too, down to {level}",
    "light only r, g and b, and leave alpha at 1, or what is behind shows through",
)

# Limits of ours
UNSUPPORTED = Message("it uses {what}, which we cannot follow")
UNKNOWN_GLSL = Message("its shaders use GLSL that we cannot follow ({cause})")
NO_SHADERS = Message("it draws without shaders of its own, or by calls that we cannot follow")
DRAWS_UNREAD = Message(
    "{count} of a frame's draws have no shaders of their own or are past our limit"
)
NO_TRIANGLES = Message("it draws only points or lines, which have no surface to light")
NO_POSITION = Message("no attribute moves its gl_Position")
NOT_BY_MATRICES = Message("its vertex shader does more to a position than multiply it by matrices")
UNKNOWN_CAMERA = Message("its matrices make no perspective or flat camera that we know")
UNKNOWN_LAYOUT = Message("`{name}` is read partly from another attribute's numbers")
SHAPE_UNKNOWN = Message(
    "one matrix both stretches and projects, so the true shape is not known; send the model matrix apart"
)
OBJECT_OR_CAMERA = Message(
    "the shading stays fixed to the object while `{matrix}` changes. That is right if the camera moves, and the normals are stale if the object turns; send the model matrix apart"
)
NO_DOT_OF_A_NORMAL = Message(
    "we find no dot product of a light and a normal from an attribute, though its colour may follow one"
)
NO_LIGHT_SHOWS = Message(
    "no light changes the colour of what shows; is it switched off, black, or aimed elsewhere?"
)
UNKNOWN_LIGHT = Message("`{way}` is neither a direction nor the way to a point")
TOO_MANY_LIGHTS = Message("it has more than {most} lights")
NOT_FOLLOWED = Message(
    "we cannot follow what it makes of `{normal}` and `{way}`; keep their cosine in a variable"
)
STAYS_BLANK = Message(
    "its canvas stays one colour, though its lighting is sound; does a texture fail to load?"
)

# Notes
NO_SYMPTOM = Message("This does not show in your scene, but would in another: {text}.")
NOTHING_TURNS = Message(
    "No lit object turns, and `{normal}` goes through no matrix. Turn the object to see if it follows."
)
IF_STRETCHED = Message(
    "If `{matrix}` stretched the object, `{normal}` would lean: that takes the inverse-transpose."
)
IF_TURNED = Message("If `{matrix}` turned the object, `{normal}` would not follow.")
LEFT_AT_ZERO = Message("Never set, and so zero: {names}.")
NO_AMBIENT = Message("It has no ambient light. If some is meant, add it; do not multiply.")
ALIKE_UNREAD = Message(
    "{count} more draws in a frame repeat a measured one's line, program and mesh, and were not measured."
)
ALSO_REFUSED = Message("The lighting does not suffer from this, but {text}.")
INT_OFFSET_WORKS = Message(
    "`{function}` is given a plain int for an offset, which draws nothing on PyOpenGL 3.1. Use `ctypes.c_void_p(offset)`."
)

# The verdict
WORDS = {"right": Message("right"), "wrong": Message("wrong"), "unchecked": Message("unchecked")}
RIGHT = Message(
    "the diffuse light is as geometry says (objects: {objects}, lights: {lights}, poses: {poses})"
)
ONE_CAUSE = Message("1 cause found")
CAUSES = Message("{count} causes found")
WITNESS = Message("pixel {x}, {y} is {drawn}, and put right it is {right} ({moment})")
COSINE_WITNESS = Message(
    "at pixel {x}, {y} the shader has {used}, and the cosine is {right} ({moment})"
)
ERROR = Message("error")
CALLED_FROM = Message("called from {where}")
SEEN = Message("seen: {text}")
HELP = Message("help: {text}")
NOTE = Message("note: {text}")
NOT_CHECKED = Message("Not checked: {why}.")
