"""A small implementation for tests of the harness, and ways to put a bug into it."""

import json

OPERATION = "word_base_cell"
PREFIX, INVALID_PREFIX = "mortie/1/prefix", "mortie/1/invalid-prefix"

SOUND = """
def word_base_cell(word):
    prefix = word >> 60
    if not 1 <= prefix <= 12:
        raise ValueError("no base cell")
    return prefix - 1
"""
VALID = """
def word_is_valid(word):
    return 1 <= word >> 60 <= 12
"""
LENIENT = SOUND + VALID.replace("<= 12", "<= 15")


def wrong_for(prefix, answer="0", source=SOUND):
    return source.replace("return prefix - 1", f"return {answer} if prefix == {prefix} else prefix - 1")


def write(folder, source, name="adapter.py"):
    (folder / name).write_text(source, encoding="utf-8")
    return str(folder / name)


def errors(report):
    if not isinstance(report, dict):
        report = json.loads(report.read_bytes())
    return {each["requirement"]: each for each in report["findings"] if each["severity"] == "error"}
