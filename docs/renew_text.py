"""Part of `make docs`: renews whatever the pages quote from the source or from real output.

[`quoted code`](file#L12) gets the line that holds it now. A block after <!-- code FILE FUNCTION -->
is that function. One after <!-- output FIRST LAST --> is those lines of the last command above it.
The table after <!-- kinds --> is the report's explanations. Pages in zh/ get both in Chinese.
"""

import ast
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

from lighting.tools.messages import use_language
from lighting.tools.messages.explanations import EXPLANATIONS

DOCS = Path(__file__).parent
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]
QUOTE = re.compile(r"\[`([^`]+)`\]\(([^)#]+)#L(\d+)\)")
CODE = re.compile(r"(<!-- code (\S+) (\w+) -->\n```python\n).*?```", re.DOTALL)
OUTPUT = re.compile(
    r"(```sh\n([^`]*)```\n\n<!-- output (\d+) (\d+) -->\n```text\n).*?^```", re.S | re.M
)
KINDS = re.compile(r"(<!-- kinds -->\n.*\n.*\n)(\|.*\n)*")


def renewed(page):
    language = "zh" if page.parent.name == "zh" else "en"
    text = page.read_text(encoding="utf-8")
    text = QUOTE.sub(lambda quote: relinked(quote, page), text)
    text = CODE.sub(lambda block: f"{block[1]}{function_source(block[2], block[3])}\n```", text)
    text = KINDS.sub(lambda table: table[1] + "".join(rows_of_kinds(page, language)), text)
    return OUTPUT.sub(lambda block: f"{block[1]}{quoted_output(block, language)}```", text)


def relinked(quote, page):
    code = quote[1].replace(r"\|", "|")
    lines = (page.parent / quote[2]).read_text(encoding="utf-8").splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if code in line]
    if not numbers:
        raise SystemExit(f"{page} quotes `{code}`, which is not in {quote[2]}")
    nearest = min(numbers, key=lambda number: abs(number - int(quote[3])))
    return f"[`{quote[1]}`]({quote[2]}#L{nearest})"


def function_source(file, name):
    source = (DOCS.parent / file).read_text(encoding="utf-8")
    node = next(one for one in ast.walk(ast.parse(source)) if getattr(one, "name", "") == name)
    return textwrap.dedent(ast.get_source_segment(source, node, padded=True))


def rows_of_kinds(page, language):
    use_language(language)
    for kind, (text, code) in EXPLANATIONS.items():
        file = DOCS / f"pictures/mistake-{kind}.png"
        link = Path(os.path.relpath(file, page.parent)).as_posix()
        picture = f"![{kind}]({link})" if file.exists() else ""
        lines = [f"**`{kind}`**", text(), *(f"`{line}`" for line in code.splitlines())]
        cell = "<br>".join(lines).replace("|", r"\|")
        yield f"| {picture} | {cell} |\n"
    use_language("en")


def quoted_output(block, language):
    lines = output_of(block[2], language).splitlines(keepends=True)
    return "".join(lines[int(block[3]) - 1 : int(block[4])])


@cache
def output_of(commands, language):
    options = {"env": os.environ | {"LANGUAGE": language, "PYTHONUTF8": "1"}, "encoding": "utf-8"}
    with tempfile.TemporaryDirectory() as folder:
        for line in commands.splitlines():
            words = [sys.executable, "-m", *shlex.split(line, comments=True)]
            result = subprocess.run(words, cwd=folder, capture_output=True, **options)
    return result.stdout


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(renewed(path), encoding="utf-8")
