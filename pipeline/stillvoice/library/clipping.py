"""A clip of a saved transcript, with some of its words covered."""

from collections.abc import Iterable
from pathlib import Path

from stillvoice.editing.spoken_times import Times, pieces_of, times_of
from stillvoice.errors import OptionError
from stillvoice.exports.clips import heard_on, is_in_clip, save_clip
from stillvoice.library.entries import Library
from stillvoice.library.replacements import PSEUDONYMS
from stillvoice.transcript import Highlight


def pseudonyms(library: Library, entry_id: int) -> list[str]:
    """The words of its text that stand for a name that is heard."""
    return library.attachment(entry_id, PSEUDONYMS, list[str]) or []


def clip(
    library: Library,
    entry_id: int,
    passage: Highlight,
    path: Path,
    *,
    bleep: Iterable[str] = (),
    silence: Iterable[str] = (),
    keep_names: bool = False,
    overwrite: bool = False,
) -> dict[str, list[Times]]:
    """Returns the times that were `bleeped` and `silenced`. Names that were replaced are bleeped unasked."""
    with library.reading():
        entry, transcript = library.entry(entry_id), library.load(entry_id)
        replaced = [] if keep_names else pseudonyms(library, entry_id)
    if entry.media is None:
        raise OptionError(  # untranslated
            f"“{entry.title}” has no recording; open it in the window and relink it."
        )
    segments = transcript.segments

    def times(phrases: Iterable[str], *, required: bool = True) -> list[Times]:
        found = []
        for phrase in [phrases] if isinstance(phrases, str) else phrases:
            every = (times_of(segments, piece) for piece in pieces_of(segments, [phrase]))
            if not (heard := [span for span in every if is_in_clip(span, passage)]) and required:
                raise OptionError(  # untranslated
                    f"“{phrase}” is not in that passage; spell it as the transcript does."
                )
            found += heard
        return found

    silenced = sorted(set(times(silence)))
    bleeped = sorted({*times(bleep), *times(replaced, required=False)}.difference(silenced))
    speaking = [s for s in segments if s.start < passage.end and passage.start < s.end]
    track, channel = heard_on(transcript, speaking)
    save_clip(
        entry.media, passage, path, track=track, channel=channel, overwrite=overwrite, bleep=bleeped,
        silence=silenced,
    )  # fmt: skip
    return {"bleeped": bleeped, "silenced": silenced}
