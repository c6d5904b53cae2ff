"""Part of `make docs`: renews whatever the pages quote from the source or from real output.

[`quoted code`](file#L12) gets the line that holds it now. A block after <!-- code FILE FUNCTION -->
is that function. One after <!-- output FIRST LAST --> is those lines of the last command above it.
"""

import ast
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

DOCS = Path(__file__).parent
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]
QUOTE = re.compile(r"\[`([^`]+)`\]\(([^)#]+)#L(\d+)\)")
CODE = re.compile(r"(<!-- code (\S+) (\w+) -->\n```python\n).*?```", re.DOTALL)
OUTPUT = re.compile(
    r"(```sh\n([^`]*)```\n\n<!-- output (\d+) (\d+) -->\n```text\n).*?^```", re.S | re.M
)


def renewed(page):
    def relink(quote):
        code = quote[1].replace(r"\|", "|")
        lines = (page.parent / quote[2]).read_text(encoding="utf-8").splitlines()
        numbers = [number for number, line in enumerate(lines, 1) if code in line]
        if not numbers:
            raise SystemExit(f"{page.name} quotes `{code}`, which is not in {quote[2]}")
        nearest = min(numbers, key=lambda number: abs(number - int(quote[3])))
        return f"[`{quote[1]}`]({quote[2]}#L{nearest})"

    def function(block):
        source = (DOCS.parent / block[2]).read_text(encoding="utf-8")
        node = next(
            one for one in ast.walk(ast.parse(source)) if getattr(one, "name", "") == block[3]
        )
        return (
            f"{block[1]}{textwrap.dedent(ast.get_source_segment(source, node, padded=True))}\n```"
        )

    def output(block):
        lines = output_of(block[2]).splitlines(keepends=True)
        return f"{block[1]}{''.join(lines[int(block[3]) - 1 : int(block[4])])}```"

    return OUTPUT.sub(
        output, CODE.sub(function, QUOTE.sub(relink, page.read_text(encoding="utf-8")))
    )


@cache
def output_of(commands):
    with tempfile.TemporaryDirectory() as folder:
        for line in commands.splitlines():
            words = [sys.executable, "-m", *shlex.split(line, comments=True)]
            result = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8")
    return result.stdout


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(renewed(path), encoding="utf-8")
