"""Each kind of mistake, the more basic first. The report and docs/checking.md both show these."""

from typing import NamedTuple

from lighting.tools.messages import Message


class Explanation(NamedTuple):
    text: Message
    code: str  # the right way, in GLSL or Python


def _explain(text: str, code: str) -> Explanation:
    return Explanation(Message(text), code)


EXPLANATIONS = {
    "does-not-run": _explain(
        "An exception, a script error, or a shader that does not compile or link stops the "
        "drawing. GL keeps a shader's errors to itself until you ask.",
        "print(glGetShaderInfoLog(shader), glGetProgramInfoLog(program))",
    ),
    "call-refused": _explain(
        "GL ignores a call that it refuses. A uniform is set on the program in use, by the call "
        "that fits its type. In WebGL 1, `transpose` must be false.",
        "glUseProgram(program)\nglUniform3f(location, 0, -1, 0)",
    ),
    "nothing-drawn": _explain(
        "A picture needs a bound vertex array, a viewport with a size, a draw call, and triangles "
        "between the camera's near and far planes.",
        "glBindVertexArray(vertex_array)\nglDrawArrays(GL_TRIANGLES, 0, 36)",
    ),
    "attribute": _explain(
        "A buffer is only bytes, so fill it with 32-bit floats. The stride is the bytes in one "
        "whole vertex, and the offset is the bytes before this attribute. Enable each attribute.",
        "glVertexAttribPointer(location, 3, GL_FLOAT, False, 4 * 6, c_void_p(4 * 3))",
    ),
    "indices": _explain(
        "Draw indices as the type that they are stored in: `uint8` is `GL_UNSIGNED_BYTE`, and "
        "`uint16` is `GL_UNSIGNED_SHORT`. The count is of indices, not of bytes or triangles.",
        "glDrawElements(GL_TRIANGLES, indices.size, GL_UNSIGNED_BYTE, None)",
    ),
    "uniform-unset": _explain(
        "A uniform is zero until it is set. A misspelt name gets no location, and GL ignores the "
        "upload without an error.",
        'glUniform3f(glGetUniformLocation(program, "lightDirection"), 0, -1, 0)',
    ),
    "depth": _explain(
        "Without the depth test the last triangle drawn shows, however far away it is. The test "
        "needs a depth buffer, which must be cleared for each frame.",
        "glEnable(GL_DEPTH_TEST)\nglClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)",
    ),
    "matrix-transposed": _explain(
        "GL reads a matrix column by column. numpy stores one row by row, so `np.array(m)` of a "
        "glm matrix arrives transposed. Send glm's own bytes.",
        "glUniformMatrix4fv(location, 1, False, matrix.to_bytes())",
    ),
    "matrix-order": _explain(
        "The matrix nearest to the vertex acts first: model, then camera, then projection. "
        "In numpy the matrix product is `@`, and `*` multiplies element by element.",
        "gl_Position = projectionMatrix * cameraMatrix * modelMatrix * position;",
    ),
    "angle-units": _explain(
        "glm and gl-matrix take radians. The second article's cuon-matrix takes degrees.",
        "model_matrix = glm.rotate(glm.radians(degrees), glm.vec3(0, 1, 0))",
    ),
    "normals-data": _explain(
        "A normal stands at right angles to its face, and points out of the object. For corners "
        "that run anticlockwise as seen from outside, it is the cross product of two edges.",
        "normal = glm.normalize(glm.cross(b - a, c - a))",
    ),
    "normals-stale": _explain(
        "The buffer's normals belong to the object before it turns. Turn them with it in every "
        "frame, or a dark face stays dark. This is the second article's own mistake.",
        "vec3 normal = normalize(mat3(u_NormalMatrix) * a_Normal);",
    ),
    "normal-matrix": _explain(
        "Normals take the inverse-transpose of the matrix that places the vertices, with no "
        "translation. The normal and the way to the light must end up in the same space.",
        "normal_matrix = glm.transpose(glm.inverse(model_matrix))",
    ),
    "position-stale": _explain(
        "The bulb stands in the world, so the way to it starts from the vertex in the world, "
        "after the model matrix.",
        "vec3 toLight = normalize(u_LightPosition - vec3(u_ModelMatrix * a_Position));",
    ),
    "light-reversed": _explain(
        "A normal points away from the surface, and so must the light's vector: towards the light. "
        "Negate the direction in which light travels. For a bulb, take bulb minus vertex.",
        "vec3 toLight = normalize(-lightDirection);",
    ),
    "not-unit": _explain(
        "A dot product is a cosine only if both vectors have length 1. Matrices and interpolation "
        "change lengths, so normalise last.",
        "float cosine = dot(normalize(normal), normalize(toLight));",
    ),
    "clamp": _explain(
        "A face that is turned away has a negative cosine, and gets no light. Left negative, the "
        "cosine eats into the ambient light. `abs` would light the face from behind.",
        "float diffuse = max(cosine, 0.0);",
    ),
    "terms": _explain(
        "Ambient and diffuse light are added, and their sum multiplies the surface's colour. "
        "Colours run from 0 to 1, and anything brighter is cut off.",
        "vec3 colour = (ambient + lightColor * diffuse) * material.rgb;",
    ),
    "alpha": _explain(
        "Light scales red, green and blue. Where it scales alpha too, the page shows through "
        "the dark faces.",
        "gl_FragColor = vec4(light * material.rgb, material.a);",
    ),
    "unexplained": _explain(
        "The shading is not what the geometry calls for, and no known repair mends it. Show one "
        "value at a time as a colour, to find the first that is wrong.",
        "gl_FragColor = vec4(normal * 0.5 + 0.5, 1.0);",
    ),
}
