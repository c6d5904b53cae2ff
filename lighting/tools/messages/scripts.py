"""Why a Python program could not be watched, or what is wrong with a lesson's file."""

from lighting.tools.messages import Message

NO_PYTHON = Message("--python: {python} is not a program that can be run")

# Why a script is unchecked. Each continues a sentence, and ends with what to try.
OTHER_TOOLKIT = Message(
    "it uses {toolkit}, and only PyOpenGL in a glfw or pygame window can be watched"
)
NO_GL_WINDOW = Message("its loop runs, and it has opened no OpenGL window with glfw or pygame")
NO_PACKAGE = Message(
    "it imports {module} ({where}), which this Python lacks. Name the Python that you run it "
    "with: `{check_with_python}`. Or, if {module} is a public package: `{install}`"
)
LESSON_LACKS_PACKAGE = Message(
    "it imports {module} ({where}), which the Python that runs lessons lacks. "
    "If {module} is a public package: `{install}`"
)
BARE_PYTHON = Message("that Python lacks {module}, which watching it needs. Try `{install_ours}`")
OTHER_VERSION = Message(
    "it may be written for other versions of its packages than this Python has ({where}: "
    "{error}). Name the Python that you run it with: `{check_with_python}`"
)
NEEDS_ARGUMENTS = Message(
    "it needs arguments ({where}: {error}). Give them after two dashes: `{check_with_arguments}`"
)
ENDS_WITHOUT_ARGUMENTS = Message(
    "it reads its arguments, and ends before it draws (its last output: {last_words}). "
    "Give them after two dashes: `{check_with_arguments}`"
)
WAITS_FOR_INPUT = Message(
    "it waits for input from the terminal ({where}), and gets none here. "
    "Put a value in place of that line, and try `{check}` again"
)
MISPLACED_FILE = Message(
    "it looks for {wanted}, and the file here is {found}. Mend that path, or go to the folder "
    "that you run it in, and try `{check}` again"
)
NO_GL_VERSION = Message(
    "it asks for OpenGL {version}, which this driver lacks. Ask for an older one or, "
    "on Mesa, try `{check_on_mesa}`"
)
NO_GLSL_VERSION = Message(
    "a shader asks for GLSL {version} ({where}), which this driver lacks. Lower its #version or, "
    "on Mesa, try `{check_on_mesa}`"
)
NO_CONTEXT = Message(
    "this machine cannot make the window that it asks for ({error}). See whether `{run}` opens one"
)
MACHINE = Message(
    "it is stopped by something that this machine lacks or forbids ({where}: {error}). "
    "See whether `{run}` works here"
)
NO_FRAME = Message("it showed no frame in {seconds} s, and was at {where}. Try `{check_longer}`")
HUNG = Message("it hung for {seconds} s. Try `{check_longer}`")
STOPPED = Message(
    "its Python stopped, with code {code} (its last output: {last_words}). "
    "See whether `{run}` works here"
)
OWN_ERROR = Message("lighting failed to read what it draws ({error}), which is no fault of yours")

FEWER_FRAMES = Message(
    "It was stopped after {seconds} s, at {where}, and is judged from the frames up to then."
)

# What stopped it, if that is its own doing.
NO_COMPILE = Message("a shader does not compile: {cause}")
NO_LINK = Message("the shaders do not link: {cause}")
CRASHED = Message("Python itself crashed in this call, with code {code}")

# What a draw uses that cannot be read.
OTHER_STAGES = Message("other shaders than one vertex and one fragment shader")
FIXED_FUNCTION_INPUTS = Message("GLSL's fixed-function inputs, such as gl_Normal")
STORAGE_BLOCK = Message("a shader storage block")
SUBROUTINES = Message("shader subroutines")
PRIMITIVE_RESTART = Message("primitive restart")
ODD_ATTRIBUTE = Message("an attribute in a packed format, or a matrix for each vertex")

# A lesson's file.
NO_LESSON_FILE = Message("{path}: a lesson must be a Python file of at most 16 MB")
NOT_A_LESSON = Message(
    "{path} is not a lesson: it has no SCENE or no main(scene, page). "
    "`lighting copy` writes one, and `lighting check` takes any script"
)
NO_SCENE = Message("SCENE must be a Scene, and is {found}")
NO_MAIN = Message("main must be a function main(scene, page), and is {found}")
BAD_FIELD = {
    "name": Message("name must be the name of its shader files, and is {found}"),
    "folder": Message("folder must be a path, and is {found}"),
    "size": Message("size must be a width and a height in pixels, and is {found}"),
    "light": Message("light must be three numbers, and is {found}"),
    "cycle_seconds": Message("cycle_seconds must be a number from 0 up, and is {found}"),
    "vertices": Message("vertices must have a row of numbers for each vertex, and is {found}"),
    "indices": Message("indices must be whole numbers from 0 up, and is {found}"),
    "placement": Message("placement must be a 4×4 matrix, and is {found}"),
    "camera_matrix": Message("camera_matrix must be a 4×4 matrix, and is {found}"),
    "projection_matrix": Message(
        "projection_matrix must be a function from the aspect to a 4×4 matrix, and is {found}"
    ),
}
ENDLESS = Message("the lesson was stopped here, as it did not return; is this an endless loop?")
LEFT_OUT = Message("point-stale is the article's deliberate mistake, and was left out.")
