import ctypes
import re
import subprocess
import sys
from string import Formatter
from types import SimpleNamespace

import polib
import pytest

from docs.renew_catalogue import all_messages, renewed
from lighting.tools.messages import CATALOGUE, language, use_language
from lighting.tools.messages.report import TALLY
from tests.support import ROOT

CHINESE = re.compile("[一-鿿]")
ENTRIES = polib.pofile(str(CATALOGUE))


@pytest.fixture
def no_locale(monkeypatch):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.delenv(name, raising=False)
    yield
    use_language("en")


def test_the_catalogue_is_complete():
    translated = {entry.msgid for entry in ENTRIES.translated_entries()}
    assert translated == set(all_messages()), "run make docs, and fill in zh.po"


def test_no_message_is_made_where_the_catalogue_cannot_find_it():
    for path in (ROOT / "lighting").rglob("*.py"):
        if path.parent != CATALOGUE.parent:
            assert not re.search(r'\bMessage\(\s*f?"', path.read_text(encoding="utf-8")), path


def test_each_translation_keeps_the_facts_and_the_code():
    def kept(text):
        facts = {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}
        return facts, set(re.findall("`[^`]+`", text)), set(re.findall(r"--[a-z-]+", text))

    for entry in ENTRIES.translated_entries():
        assert kept(entry.msgstr) == kept(entry.msgid), entry.msgid


def test_the_catalogue_fits_a_chinese_console_and_leads_to_the_chinese_guides():
    for entry in ENTRIES:
        assert entry.msgstr.encode("cp936", "replace").decode("cp936") == entry.msgstr
        assert entry.msgstr.count("docs/zh/") == entry.msgid.count("docs/")


def test_a_reworded_message_keeps_its_translation_to_be_mended():
    older = polib.pofile(str(CATALOGUE))
    older.find(TALLY).msgid += " so far"
    entry = renewed(older).find(TALLY)
    assert (entry.fuzzy, entry.msgstr) == (True, ENTRIES.find(TALLY).msgstr)


@pytest.mark.parametrize(
    ("variables", "asked", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, None, "zh"),
        ({"LANG": "zh_TW.UTF-8", "LANGUAGE": ""}, None, "zh"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, None, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, None, "en"),
        ({"LANG": "de_DE.UTF-8"}, None, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "en", "en"),
        ({"LANG": "C"}, "zh", "zh"),
    ],
)
def test_the_language_is_the_systems_unless_one_is_asked_for(
    no_locale, monkeypatch, variables, asked, expected
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    use_language(asked)
    assert language() == expected
    assert bool(CHINESE.search(TALLY(right=1, wrong=2, unchecked=3))) == (expected == "zh")


@pytest.mark.parametrize(
    ("windows_id", "apple_name", "expected"), [(0x0804, "zh_CN\n", "zh"), (0x0409, "en_US\n", "en")]
)
def test_imitations_of_windows_and_macos(no_locale, monkeypatch, windows_id, apple_name, expected):
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: windows_id)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=apple_name))
    for platform in "win32", "darwin":
        monkeypatch.setattr(sys, "platform", platform)
        use_language(None)
        assert language() == expected
