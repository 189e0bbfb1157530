"""A recording on its way into the library: its audio, and beside it the captions so far.

The captions file is JSON, an object a line: a header with the version, then each batch of confirmed
words, or a moment that was marked. It is removed once the library has the entry, so one that is left tells
of a crash.
"""

import contextlib
import json
import math
import os
import re
from dataclasses import astuple, replace
from datetime import datetime
from pathlib import Path, PureWindowsPath

from stillvoice import Highlight, LiveUpdate, Notice, Transcript, Word
from stillvoice.audio.parts import lists_folder, same_list_here
from stillvoice.editing.highlights import anchored
from stillvoice.errors import FileError, attempting
from stillvoice.exports.saving import numbered
from stillvoice.library import Library
from stillvoice.live.session import segments_of
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import tr
from stillvoice_app.base.typed_json import UNREADABLE, convert
from stillvoice_app.capture.audio_file import AudioFile, repair
from stillvoice_models.base.errors import refuse_newer_version, saved_by_newer
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home

VERSION = 1
_SUFFIX = ".captions"
#: A take is known by its file's name, so that is the same in every language.
_PREFIX = "Recording "  # untranslated
_NAME = re.compile(rf"{_PREFIX}(\d{{4}}-\d\d-\d\d \d\d\.\d\d(?: \(\d+\))?)\.wav")
#: Several times what the longest recording's words take.
_MAX_BYTES = 128 * 2**20
#: People mark what they have just heard, so a mark covers the words of this long before it.
_MARKED_SECONDS = 5.0


def folder() -> Path:
    return home() / "recordings"


def is_take(media: Path) -> bool:
    """Whether Stillvoice recorded this file. Users may put their own in its folder too."""
    return bool(_NAME.fullmatch(media.name)) and os.path.realpath(media.parent) == os.path.realpath(folder())


def captions_of(audio: Path) -> Path:
    return audio.with_suffix(_SUFFIX)


class Take:
    def __init__(self, model: str, *, call: bool = False) -> None:
        self.words: list[Word] = []
        self.marks: list[float] = []
        self._model, self._device = model, "cpu"
        self._language: str | None = None
        names = (f"{stem}.wav" for stem in numbered(f"{_PREFIX}{datetime.now():%Y-%m-%d %H.%M}"))
        with attempting(phrase("Can't make a recording in {folder}.", folder=folder())):
            folder().mkdir(parents=True, exist_ok=True)
            path = next(folder() / name for name in names if not (folder() / name).exists())
            self._captions = captions_of(path)
            self._captions.write_text(json.dumps({"version": VERSION, "model": model}) + "\n", "utf-8")
        self.audio = AudioFile(path, 2 if call else 1)

    def add(self, update: LiveUpdate) -> None:
        if not update.confirmed:
            return
        self.words += update.confirmed
        batch = {"language": update.language, "words": [astuple(word) for word in update.confirmed]}
        self._append({**batch} if update.model == self._model else {**batch, "model": update.model})
        self._language, self._model, self._device = update.language, update.model, update.device

    def mark(self) -> None:
        self.marks.append(round(self.audio.seconds, 3))
        self._append({"language": self._language, "words": [], "marks": self.marks[-1:]})

    def _append(self, batch: dict[str, object]) -> None:
        # On a full disk it is the audio that reports the trouble, and captions can be made again.
        with contextlib.suppress(OSError), self._captions.open("a", encoding="utf-8") as file:
            file.write(json.dumps(batch) + "\n")

    def store(self, library: Library, *, complete: bool) -> int | None:
        """The new entry, or None if nothing was recorded. After an error, `recover` finds the take."""
        self.audio.close()
        transcript = _transcript(
            self.words, self._language, self._model, self.audio.seconds, complete, self.marks
        )
        return _store(library, replace(transcript, device=self._device), self.audio.path, self.audio.channels)


def unfinished() -> list[Path]:
    """Call it only while no take is being recorded."""
    with contextlib.suppress(OSError):
        return sorted(folder().glob(f"*{_SUFFIX}"))
    return []


def follow_folder(library: Library) -> None:
    """Relink the recordings that came along when the data folder was copied or moved."""
    here = folder()
    for entry in library.entries() if here.is_dir() or lists_folder().is_dir() else ():
        was = PureWindowsPath(entry.media or "")  # which takes either kind of slash
        is_take = was.parent.name == here.name and was.name.startswith(_PREFIX)
        now = here / was.name if is_take else same_list_here(was)
        if now and entry.media != now and now.is_file():
            library.relink(entry.id, now)


def recover(library: Library, captions: Path) -> int | None:
    """Put a take that was cut short into the library. None if there was nothing to add."""
    audio = captions.with_suffix(".wav")
    with attempting(phrase("Can't recover the interrupted recording {file}.", file=audio)):
        if not audio.exists() or any(entry.media == audio for entry in library.entries()):
            captions.unlink()
            return None
        model, language, words, marks = _read(captions)
        seconds, channels = repair(audio)
    words = [word for word in words if word.end <= seconds]
    transcript = _transcript(
        words, language, model, seconds, False, [at for at in marks if 0 <= at <= seconds]
    )
    return _store(library, transcript, audio, channels)


def _store(library: Library, transcript: Transcript, audio: Path, channels: int) -> int | None:
    entry_id = None
    if transcript.duration:
        named = _NAME.fullmatch(audio.name)
        # Translators: a recording's title until it is renamed. {time} is such as 2027-03-01 14.05.
        title = tr("Recording {time}", time=named[1]) if named else None
        with library.changing():
            library.note(entry_id := library.add(transcript, audio, title), call=channels == 2)
    with contextlib.suppress(OSError):
        captions_of(audio).unlink()
        if entry_id is None:
            audio.unlink()
    return entry_id


def _transcript(
    words: list[Word], language: str | None, model: str, seconds: float, complete: bool, marks: list[float]
) -> Transcript:
    notices = []
    if not complete:
        end = min(seconds, words[-1].end if words else 0.0)
        message = phrase(
            "The captions stop at {time}; redo the recording to get the rest of its text.",
            time=short_timecode(end),
        )
        notices.append(Notice("missed_speech", message, end, round(seconds, 3)))
    elif not words:
        notices.append(Notice("no_speech", phrase("No speech found.")))
    segments = segments_of(words, language)
    marked = (
        Highlight(max(0.0, at - _MARKED_SECONDS), at, note=tr("Marked at {time}.", time=short_timecode(at)))
        for at in marks
    )
    return Transcript(
        segments,
        highlights=anchored(marked, segments),
        language=language,
        duration=round(seconds, 3),
        model=model,
        device="cpu",
        notices=tuple(notices),
    )


def _read(captions: Path) -> tuple[str, str | None, list[Word], list[float]]:
    """As much as is whole. The audio matters more than damaged captions do."""
    model, language, words, marks = "", None, list[Word](), list[float]()
    with contextlib.suppress(*UNREADABLE, StopIteration), captions.open("rb") as file:
        lines = map(json.loads, file.read(_MAX_BYTES).splitlines())
        header, refusal = next(lines), saved_by_newer(captions.with_suffix(".wav"))
        refuse_newer_version(refusal, convert(header["version"], int), VERSION, FileError)
        model = convert(header["model"], str)
        for line in lines:
            words += [_word(*convert(fields, tuple[str, float, float, float])) for fields in line["words"]]
            language = line["language"] if line["language"] in LANGUAGES else language
            model = convert(line.get("model", model), str)
            marks += convert(line.get("marks", []), list[float])
    return model, language, words, marks


def _word(text: str, start: float, end: float, probability: float) -> Word:
    if not (0 <= start <= end < math.inf and 0 <= probability <= 1):
        raise ValueError("not a word's times")
    return Word(text, start, end, probability)
