"""Part of `make docs`: brings zh.po into step with the messages, and lists what to translate.

A new message gets an empty msgstr. A reworded one keeps its old Chinese, marked `#, fuzzy`: mend
the msgstr, and delete that mark. Until then, either is shown in English.
"""

from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules

import polib

from lighting.tools import messages
from lighting.tools.messages import CATALOGUE, Message


def messages_in(value):
    if isinstance(value, Message):
        yield value
    elif isinstance(value, dict):
        yield from messages_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from messages_in(item)


def all_messages():
    """Each message, with the name of its file."""
    found = {}
    for module in iter_modules(messages.__path__):
        for message in messages_in(vars(import_module(f"{messages.__name__}.{module.name}"))):
            found.setdefault(str(message), f"{module.name}.py")
    return found


def renewed(catalogue):
    english = all_messages()
    old = {entry.msgid: entry for entry in catalogue}
    unused = [text for text in old if text not in english and old[text].msgstr]
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = catalogue.header, catalogue.metadata
    for text, file in english.items():
        entry = polib.POEntry(msgid=text, occurrences=[(file, "")])
        if text in old:
            entry.msgstr, entry.flags = old[text].msgstr, old[text].flags
        elif similar := get_close_matches(text, unused, n=1, cutoff=0.7):
            entry.msgstr, entry.flags = old[similar[0]].msgstr, ["fuzzy"]
        new.append(entry)
    return new


if __name__ == "__main__":
    catalogue = renewed(polib.pofile(str(CATALOGUE)))
    catalogue.save(str(CATALOGUE), newline="\n")
    for entry in catalogue:
        if not entry.translated():
            print(f"to translate in {CATALOGUE.name}: {entry.msgid}")
