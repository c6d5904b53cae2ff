"""Commands for the reader to paste, in which a file's name stays a name."""

import re
import shlex
import sys


def command_line(*words: str) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    line = " ".join(map(_quote_for_windows, words))
    # Without the &, PowerShell takes a quoted program for text.
    return f"& {line}" if line.startswith('"') else line


def _quote_for_windows(word: str) -> str:
    """cmd and PowerShell share only the double quote. PowerShell still runs $(...) within it."""
    if re.fullmatch(r"[\w\\/:.,-]+", word):
        return word
    return '"' + re.sub("[$`“”„]", r"`\g<0>", word) + '"'
