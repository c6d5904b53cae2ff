"""Why a browser would refuse a shader."""

from lighting.tools.messages import Message

NO_VARYING = Message("{file} has no varying {name}")
NOT_ALIKE = Message("{name} is {here} here, and {there} in {file}; the two must be alike")
RESERVED = Message("WebGL reserves names such as {name}")
NO_EXTENSION = Message("WebGL 1 has no extension {name}")
LOOP = Message(
    "WebGL 1 takes only loops like `for (int i = 0; i < 8; i++)`: one counter, which the body "
    "leaves alone, with a constant start, limit and step"
)
TAKES_FLOATS = Message("in WebGL 1 `{name}` takes floats, and not ints")
LONG_NAME = Message("WebGL 1 takes names of at most 256 characters")
INDEX = Message("in WebGL 1 an index may hold only constants and loop counters")
GLOBAL_VALUE = Message("a global may start only from constants, uniforms and other globals")
DEEP_STRUCT = Message("WebGL 1 nests structs at most four deep")
STRUCT_CHOICE = Message("in WebGL 1, ?: cannot choose between structs")
STRUCT_WITH_ARRAY = Message("in WebGL 1, a struct that holds an array cannot be assigned")
LONE_SEMICOLON = Message("in WebGL 1 a `;` cannot stand alone outside a function")
FLOAT_SUFFIX = Message("in WebGL 1 a number takes no `f`")
ARRAY_SIZE = Message("in WebGL 1 an array's size goes after its name")
NO_SAMPLER = Message("in WebGL 1 there is no such sampler")
FRAG_DATA = Message("in WebGL 1 there is only gl_FragData[0]")
