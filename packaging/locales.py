"""Keeps the translations in step with the source, and compiles them.

python packaging/locales.py [NEW LOCALE ...]    updates every .po file, and lists what is left to do
python packaging/locales.py --compile           only compiles them
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import messages
from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

FOLDER = messages.ROOT / "pipeline" / "stillvoice" / "locales"


def template() -> Catalog:
    found = Catalog()
    for message in messages.extract():
        ids = (message.template, message.plural) if message.plural else message.template
        hints = [message.hint] if message.hint else []
        # Without line numbers, which would change the files at every edit.
        found.add(ids, locations=[(message.file, None)], auto_comments=hints, context=message.context)
    return found


def read(path: Path) -> Catalog:
    try:
        with path.open("rb") as file:
            return read_po(file, abort_invalid=True)
    except PoFileError as error:
        sys.exit(f"Line {error.lineno + 1} of {path} can't be read; keep each text in quotes on one line.")
    except UnicodeError:
        sys.exit(f"{path} can't be read; save it as UTF-8.")


def update(path: Path, source: Catalog) -> None:
    if path.exists():
        catalogue = read(path)
    else:
        comment = "# Stillvoice's messages. docs/translating.md says how to correct them."
        catalogue = Catalog(path.stem, header_comment=comment, project="Stillvoice", version="1", fuzzy=False)
    catalogue.update(source, update_creation_date=False)
    for message in catalogue:
        # Babel takes "50% sure" for one of Python's old placeholders.
        message.flags.discard("python-format")
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    wanted, held = ({(m.id, m.context): m for m in side if m.id} for side in (source, catalogue))
    yield from (f"no longer in the source: {key[0]!r}" for key in held.keys() - wanted.keys())
    yield from (f"missing: {key[0]!r}" for key in wanted.keys() - held.keys())
    for message in held.values():
        forms = _forms(message.string)
        if message.fuzzy or not all(forms):
            yield f"not translated: {message.id!r}"
        elif not _has_same_placeholders(message):
            yield f"the placeholders differ: {message.id!r}"


def compile_catalogue(catalogue: Catalog, target: Path) -> None:
    """With the names of languages, from Unicode's locale data. A faulty message stays in English."""
    for message in [message for message in catalogue if message.id and not _has_same_placeholders(message)]:
        catalogue.delete(message.id, message.context)
    for code, name in Locale.parse(catalogue.locale).languages.items():
        if len(code) == 2 or code in ("fil", "haw", "yue"):
            catalogue.add(f"language:{code}", name)
    with target.open("wb") as file:
        write_mo(file, catalogue)


def compile_all() -> None:
    for path in FOLDER.glob("*.po"):
        compile_catalogue(read(path), path.with_suffix(".mo"))


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _has_same_placeholders(message: Message) -> bool:
    """A form for one thing may spell out its count, or give it where English does not."""
    english = set(messages.PLACEHOLDER.findall(" ".join(_forms(message.id))))
    *others, last = (set(messages.PLACEHOLDER.findall(form)) for form in _forms(message.string))
    free = {"count"} if message.pluralizable else set()
    return last - (free - english) == english and all(found - free == english - free for found in others)


def main(new: list[str]) -> int:
    source, problems = template(), []
    for path in sorted({*FOLDER.glob("*.po"), *(FOLDER / f"{Locale.parse(name)}.po" for name in new)}):
        update(path, source)
        problems += [f"{path.name}: {fault}" for fault in faults(read(path), source)]
    compile_all()
    print(*problems, sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(compile_all() if sys.argv[1:] == ["--compile"] else main(sys.argv[1:]))
