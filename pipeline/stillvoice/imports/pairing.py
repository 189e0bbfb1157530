"""Finding the recording that a transcript or subtitle file belongs to, by their names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from stillvoice.audio.suffixes import MEDIA_SUFFIXES

#: Where players look for subtitles, besides the film's own folder.
_SUBFOLDERS = ("subs", "subtitles")
_NUMBER = re.compile(r" \(\d+\)$")


def best_named(transcript: Path, recordings: Iterable[Path]) -> Path | None:
    """talk.mp3 for talk.srt, talk.en.srt, talk.mp3.json or talk (2).json. The longest name that fits wins."""
    stem = transcript.stem.casefold()

    def fit(recording: Path) -> int:
        names = (recording.name.casefold(), recording.stem.casefold())
        fitting = (
            name
            for name in names
            for own in (stem, _NUMBER.sub("", stem))
            if f"{own}.".startswith(f"{name}.")
        )
        return max(map(len, fitting), default=0)

    # Of two with one name, that in the transcript's own folder.
    ranked = sorted(
        filter(fit, recordings), key=lambda path: (-fit(path), path.parent != transcript.parent, path)
    )
    return ranked[0] if ranked else None


def recording_beside(transcript: Path) -> Path | None:
    folder = transcript.parent
    for place in (folder, folder.parent) if folder.name.lower() in _SUBFOLDERS else (folder,):
        with suppress(OSError):
            recordings = (path for path in place.iterdir() if path.suffix.lower() in MEDIA_SUFFIXES)
            if found := best_named(transcript, recordings):
                return found
    return None


def without_exports(transcripts: list[Path]) -> list[Path]:
    """JSON holds the most, so subtitles of the same name beside it are taken for its exports."""
    saved = {file.with_suffix("") for file in transcripts if file.suffix.lower() == ".json"}
    return [
        file for file in transcripts if file.suffix.lower() == ".json" or file.with_suffix("") not in saved
    ]
