"""What keeps a picture from being the one that its shaders were written for."""

import unicodedata
from typing import Any

from lighting.gl.shader_file import without_comments
from lighting.tools.errors import shown_path


def problems(pane: Any) -> list[str]:
    found = [refusal.reason for refusal in pane.runner.refusals]
    refused = {refusal.subject for refusal in pane.runner.refusals}
    given = dict(pane.settings.uniforms)
    for draw in pane.frame.draws:
        for name, attribute in draw.attributes.items():
            if attribute.is_unfed:
                found.append(f"nothing feeds the attribute {name}, so it is 0, 0, 0, 1")
        for name in sorted(draw.unset - refused - given.keys()):
            found.append(f"nothing sets the uniform {name}, so it is 0; try --set {name}=...")
    for source in pane.scene.shaders or ():
        for number, line in enumerate(without_comments(source.text).split("\n"), 1):
            if not line.isascii():
                odd = next(character for character in line if not character.isascii())
                where = f"{shown_path(source.file_name)}:{number}"
                name = unicodedata.name(odd, odd).lower()
                found.append(f"{where}: a browser would refuse the {name} here")
                break
    return found
