"""Reading a text file in whatever encoding it was saved."""

import codecs
import os
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from stillvoice.errors import FileError, OptionError
from stillvoice.transcript import Notice
from stillvoice_models.base.errors import describe_os_error
from stillvoice_models.base.phrases import phrase

Content = TypeVar("Content")

#: A file shows these by its structure, so they are no guess.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
#: What Windows programs save, in each part of the world.
_CODE_PAGES = (*(f"cp{number}" for number in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5hkscs")
_DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")


class Imported(NamedTuple, Generic[Content]):
    content: Content
    #: None when the encoding was given, or is certain.
    guessed_encoding: str | None

    @property
    def notices(self) -> tuple[Notice, ...]:
        message = phrase(
            "The encoding was guessed as {encoding}; "
            "if letters look wrong, name the right one with --encoding, or save the file as UTF-8.",
            encoding=self.guessed_encoding,
        )
        return (Notice("encoding", message),) if self.guessed_encoding else ()


class SavedText(NamedTuple):
    """A file's text with its byte order mark and line ends, so that `encoding` gives the file again."""

    text: str
    encoding: str
    guessed_encoding: str | None


def read_text(path: str | os.PathLike[str], encoding: str | None, max_bytes: int) -> Imported[str]:
    """The file's text, with a plain newline ending each line. Without `encoding`, it is detected."""
    saved = decode_text(Path(path), read_bytes(Path(path), max_bytes), encoding)
    # The `copy` command appends an end-of-file mark.
    text = saved.text.removeprefix("\ufeff").rstrip("\x1a")
    return Imported(
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), saved.guessed_encoding
    )


def split_lines(text: str) -> list[str]:
    # Files that were joined end to end have byte order marks inside.
    return [line.strip() for line in text.replace("\ufeff", "").rstrip("\x1a").splitlines()]


def decode_text(file: Path, data: bytes, encoding: str | None) -> SavedText:
    import chardet

    if data.startswith(_DOCUMENTS):
        raise FileError.about(
            phrase("{file} is a document, not plain text; save it as text, in UTF-8.", file=file)
        )
    # chardet can't be told that "BMW" or "OTTO" at the very start is a word, and no binary file's signature.
    sample = b"\n\n" + data if data[:2].isalnum() else data
    taken = (
        encoding
        or chardet.detect(
            sample, max_bytes=len(sample) + 1, include_encodings=_UNICODE + _CODE_PAGES, compat_names=False
        )["encoding"]
    )
    if taken is None:
        raise FileError.about(
            phrase(
                "{file} does not look like text; if it is, name its encoding, as in --encoding utf-8.",
                file=file,
            )
        )
    text = _decode(file, data, taken)
    guess = None if encoding or taken in _UNICODE else taken
    # These codecs swallow the mark, and would write their own in this computer's byte order.
    if codecs.lookup(taken).name in ("utf-8-sig", "utf-16", "utf-32"):
        taken = next(
            (name for name in _MARKED if data.startswith("\ufeff".encode(name))), taken.removesuffix("-sig")
        )
        text = data.decode(taken)
    return SavedText(text, taken, guess)


def _decode(file: Path, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError.about(
            phrase(
                "Line {line} of {file} is not {encoding} text; "
                "name the right encoding with --encoding, or save the file as UTF-8.",
                line=str(line),
                file=file,
                encoding=encoding,
            )
        ) from error
    except (LookupError, ValueError) as error:
        raise OptionError(
            phrase(
                "Unknown encoding {encoding}; use one such as utf-8, cp1252 or gbk.", encoding=repr(encoding)
            )
        ) from error


def read_bytes(file: Path, max_bytes: int) -> bytes:
    try:
        if file.is_dir():
            raise FileError.about(phrase("{file} is a folder; choose a file in it.", file=file))
        with file.open("rb") as stream:
            # A pipe has no size to ask for.
            data = None if os.fstat(stream.fileno()).st_size > max_bytes else stream.read(max_bytes + 1)
    except FileNotFoundError as error:
        raise FileError.about(phrase("There is no file {file}; check the path.", file=file)) from error
    except OSError as error:
        raise FileError.about(
            phrase("Can't read {file}.", file=file), describe_os_error("", error)
        ) from error
    if data is None or len(data) > max_bytes:
        raise FileError.about(
            phrase(
                "{file} is over the limit of {limit} MB for such text; is it the right file?",
                file=file,
                limit=max_bytes >> 20,
            )
        )
    return data
