"""A blank copy's steps, and what `check` says of an exercise."""

from lighting.tools.messages import Message

MARKER = Message("Delete this line to make the scene your own.")
GUIDE = Message("Its guide is docs/{page}.md in lighting's source code.")

REVERSE_LIGHT = Message("Reverse `lightDirection` and normalise it, to get the way to the light.")
TRANSFORM_NORMAL = Message("Take `{normal}` through `{matrix}`, and normalise it.")
NORMALISE = Message("Normalise `{normal}`.")
WAY_FROM = Message("Find the way from `{position}` to `u_LightPosition`, and normalise it.")
WAY_FROM_TURNED = Message(
    "Find the way from the turned vertex to `u_LightPosition`, and normalise it."
)
CLAMPED_DOT = Message("Take their dot product, and clamp it to 0..1. That is the diffuse light.")
DIFFUSE_TERM = Message(
    "Take their dot product. The diffuse term is that × `u_LightColor` × the colour."
)
SUM_AND_MULTIPLY = Message("Add 0.3 of ambient light, and multiply the colour below by the sum.")
SUM_OF_TERMS = Message(
    "Add the ambient term, the colour × `u_AmbientColor`. Use the sum in the line below."
)
FEED_NORMAL = Message("Feed `normal` the three floats that follow each position.")
SEND_LIGHT = Message("Send the light's direction, (0, -1, 0), to `lightDirection`.")
SEND_MODEL_MATRIX = Message("Send the model matrix to `u_ModelMatrix`.")
SEND_NORMAL_MATRIX = Message("Invert the model matrix, transpose that, and send it to `{matrix}`.")
TURN_MVP_MATRIX = Message(
    "Turn `base_mvp_matrix` about y, by 0.5° a frame, and send it to `u_MvpMatrix`."
)

STEP_MISSING = Message("step {number} of {count} is missing, or has no effect")
TYPE_IT = Message("type it, and see that no later line undoes it")
NEXT_STEP = Message("Next is step {number} of {count}, at {place}: {step}")
NOT_THE_PICTURE = Message("pixel {x}, {y} is {drawn} in RGBA, and that of `{lesson}` is {expected}")
PROBE_IT = Message("hold each line against the article's; `lighting probe` shows their values")
ONLY_WHEN_STRETCHED = Message(
    "It draws the article's picture. The mistake shows once `scene.placement` stretches and moves "
    "the cube, and `scene.camera_matrix` looks from the other side."
)
STRETCHED_MOMENT = Message("{moment}, stretched and moved")
NOT_SEEN_STRETCHED = Message("it could not be run again with the cube stretched: {reason}")
DRAWS_THE_PICTURE = Message(
    "it draws the picture of `{lesson}`, also with the cube stretched and moved"
)
SHOWS_THE_MISTAKE = Message(
    "it shows the article's deliberate mistake, as this exercise should: dark faces stay dark"
)
UNLIKE_THE_ARTICLE = Message("This `{lesson}` is not the article's picture: {difference}.")
