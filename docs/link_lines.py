"""Part of `make docs`: points each [`quoted code`](file#L12) link at the line that holds it now."""

import re
from pathlib import Path

QUOTE = re.compile(r"\[`([^`]+)`\]\(([^)#]+)#L(\d+)\)")


def relinked(page):
    def relink(quote):
        code = quote[1].replace(r"\|", "|")
        lines = (page.parent / quote[2]).read_text(encoding="utf-8").splitlines()
        numbers = [number for number, line in enumerate(lines, 1) if code in line]
        if not numbers:
            raise SystemExit(f"{page.name} quotes `{code}`, which is not in {quote[2]}")
        nearest = min(numbers, key=lambda number: abs(number - int(quote[3])))
        return f"[`{quote[1]}`]({quote[2]}#L{nearest})"

    return QUOTE.sub(relink, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(relinked(path), encoding="utf-8")
