"""Every sentence that a learner reads, apart from the logic, in a file for each subject.

zh.po is the Chinese for them all. `make docs` adds new sentences to it, ready to be translated.
"""

import locale
import os
import sys
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

LANGUAGES = ("en", "zh")
CATALOGUE = Path(__file__).with_name("zh.po")
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order

_translations = NullTranslations()


class Message(str):
    """An English template. Call it with its facts to get the reader's own language."""

    def __call__(self, **facts: object) -> str:
        return _translations.gettext(self).format(**facts)


def use_language(code: str | None) -> None:
    """One of LANGUAGES, or None for the system's. Until this is called, messages are English."""
    global _translations
    if (code or _system_locale()).lower().startswith("zh"):
        import polib

        _translations = GNUTranslations(BytesIO(polib.pofile(str(CATALOGUE)).to_binary()))
    else:
        _translations = NullTranslations()


def language() -> str:
    return _translations.info().get("language", "en")


def _system_locale() -> str:
    for variable in _LOCALE_VARIABLES:
        if name := os.environ.get(variable):
            return name
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":  # its terminals set LANG, but an editor may not
        import subprocess

        command = ["/usr/bin/defaults", "read", "-g", "AppleLocale"]
        return subprocess.run(command, capture_output=True, text=True).stdout
    return ""
