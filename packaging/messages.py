"""Finds the messages in the source, and the text that ought to be one.

python packaging/messages.py [FILE OR FOLDER ...]    lists that text
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SOURCES = [ROOT / name for name in ("app", "pipeline", "models")]
PLACEHOLDER = re.compile(r"\{(\w+)\}")
#: How many literal arguments each takes.
_MARKERS = {"tr": 1, "phrase": 1, "trn": 2, "counted": 2, "trc": 2}
#: They define the markers, and pass on what is no literal.
_DEFINING = ("stillvoice_app/base/locale.py",)
#: Only scripts and terminals get their text.
_ENGLISH = ("stillvoice_app/cli/", "stillvoice_app/server/", "stillvoice/diagnosis.py")
#: A comment that ends a line, or the first line of a statement, whose text nobody is shown.
_EXEMPT = "# untranslated"
_HINT = "# Translators:"
_SENTENCE = re.compile(r"[A-Z“{].* .*[a-z]{2}.*[.?]|.*[a-z]; [a-z]{2,} .*[a-z].*", re.DOTALL)
_WORDS = re.compile(r"(?<![\w/.#-])&?[A-Z]&?[a-z]+\b|[A-Za-z}] [a-z]{2}|[a-z]{2} [a-z{]|\} [a-z]\b")
_KEY = r"Return|Enter|Escape|Esc|Space|Tab|Left|Right|Up|Down|Home|End|Delete|Del|Backspace|PgUp|PgDown"
_NO_WORDS = re.compile(
    rf"((Ctrl|Alt|Shift|Meta)\+)+\S+|{_KEY}|Ctrl|Alt|Shift|Meta|Stillvoice"
    r"|(SELECT|CREATE|INSERT|UPDATE|DELETE) .*",
    re.S,
)
#: The library's ways to tell a user something.
_TELLING = re.compile(
    r"attempting|describe_os_error|sentences|Notice|(Stillvoice|File|Option|Model|Device)Error.*"
)
#: Their arguments are for programmers.
_INTERNAL = re.compile(
    r"log\.\w+|.*\.setStyleSheet|(re|regex)\.\w+|TypeVar|cast|(Value|Type|Runtime|Assertion|Attribute|NotImplemented)Error"
)


class Message(NamedTuple):
    template: str
    plural: str | None
    context: str | None
    file: str
    hint: str


def files(paths: list[Path] = SOURCES) -> list[Path]:
    return sorted(file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path]))


def extract() -> Iterator[Message]:
    for file in files():
        lines = (source := file.read_text(encoding="utf-8")).split("\n")
        calls = filter(_marker, ast.walk(ast.parse(source)))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if texts := _literals(call):
                context = texts.pop(0) if _marker(call) == "trc" else None
                hint = lines[call.lineno - 2].partition(_HINT)[2].strip()
                yield Message(texts[0], (*texts, None)[1], context, file.relative_to(ROOT).as_posix(), hint)


def faults(source: str, name: str) -> Iterator[tuple[int, str]]:
    """Each line that bypasses translation, or misuses it. `name` is the file's path."""
    lines = source.split("\n")
    is_english = any(part in name for part in _ENGLISH)

    def visit(node: ast.AST, is_shown: bool) -> Iterator[tuple[int, str]]:
        children = list(ast.iter_child_nodes(node))
        is_shown |= isinstance(node, ast.Call) and bool(_TELLING.fullmatch(ast.unparse(node.func)))
        looks_shown = _WORDS.search if is_shown else _SENTENCE.fullmatch
        if _marker(node) and not name.endswith(_DEFINING):
            if misuse := _misuse(node):
                yield node.lineno, misuse
            children = children[1 + _MARKERS[_marker(node)] :]
        elif _is_internal(node) or _EXEMPT in lines[getattr(node, "lineno", 1) - 1]:
            return
        elif (text := _text(node)) is not None:
            if not is_english and looks_shown(text) and not _NO_WORDS.fullmatch(text):
                yield node.lineno, f"not translated: {text[:70]!r}"
            children = [child.value for child in children if isinstance(child, ast.FormattedValue)]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and any(map(_marker, children)):
            yield node.lineno, "a message is spliced"
        # An annotation holds no text for people.
        typed = (getattr(node, "annotation", None), getattr(node, "returns", None))
        for child in children:
            if child not in typed:
                yield from visit(child, is_shown)

    # Elsewhere in the library, a few words are a name or data.
    return visit(ast.parse(source), "stillvoice_app/" in name)


def _marker(node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    return name if name in _MARKERS else ""


def _literals(call: ast.Call) -> list[str]:
    given = call.args[: _MARKERS[_marker(call)]]
    are_literal = all(isinstance(text, ast.Constant) and isinstance(text.value, str) for text in given)
    return [text.value for text in given] if are_literal else []


def _misuse(call: ast.Call) -> str:
    if not (texts := _literals(call)):
        return "a message must be a literal"
    is_plural = _marker(call) in ("trn", "counted")
    given = {keyword.arg for keyword in call.keywords}
    used = set(PLACEHOLDER.findall(" ".join(texts)))
    if any("{" in PLACEHOLDER.sub("", text) for text in texts):
        return "a placeholder is only a name"
    if is_plural and len({frozenset(PLACEHOLDER.findall(text)) - {"count"} for text in texts}) > 1:
        return "a singular and its plural need the same values"
    if "count" in given:
        return "only a plural has a count"
    if used - {"count"} != given or ("count" in used and not is_plural):
        return f"the values differ from the placeholders: {texts[0][:50]!r}"
    return ""


def _text(node: ast.AST) -> str | None:
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _is_internal(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return bool(_INTERNAL.fullmatch(ast.unparse(node.func)))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Assert)


def all_faults(paths: list[Path] = SOURCES) -> list[str]:
    return [
        f"{file}:{line}: {fault}"
        for file in files(paths)
        for line, fault in faults(file.read_text(encoding="utf-8"), file.resolve().as_posix())
    ]


if __name__ == "__main__":
    sys.exit("\n".join(all_faults([Path(name) for name in sys.argv[1:]] or SOURCES)) or None)
