"""The commands that we print for the reader to paste."""

import subprocess
import sys

import pytest

from lighting.tools.shell import command_line


def test_a_posix_shell_gets_the_words_back():
    words = ["a b", "it's", "$(exit)", "a&b;c", "`id`", "*", "着色器", "-1,0,2"]
    printed = subprocess.check_output(command_line("printf", r"%s\n", *words), shell=True)
    assert printed.decode().splitlines() == words


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\着色器\point-1.obj", r"C:\着色器\point-1.obj"),
        ("-1,0.5,2", "-1,0.5,2"),
        (r"my\a&b", r'"my\a&b"'),
        ("it's (2);x", '"it\'s (2);x"'),
        ("$(exit) `n “a”", '"`$(exit) ``n `“a`”"'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line("lighting", word) == f"lighting {quoted}"


def test_powershell_is_told_that_a_quoted_path_is_a_program(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(r"C:\My Python\python.exe", "-m") == r'& "C:\My Python\python.exe" -m'
