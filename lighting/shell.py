"""Commands for the reader to paste, in which a file's name stays a name."""

import re
import shlex
import sys


def command_line(*words: str) -> str:
    return " ".join(map(_quote_for_windows if sys.platform == "win32" else shlex.quote, words))


def _quote_for_windows(word: str) -> str:
    """cmd and PowerShell share only the double quote. PowerShell still runs $(...) within it."""
    if re.fullmatch(r"[\w\\/:.,-]+", word):
        return word
    return '"' + re.sub("[$`“”„]", r"`\g<0>", word) + '"'
