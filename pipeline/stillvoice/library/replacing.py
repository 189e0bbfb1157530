"""Find and replace in many transcripts: the preview, and making it so."""

import os
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from stillvoice.audio.parts import files_of
from stillvoice.audio.suffixes import VIDEO_SUFFIXES
from stillvoice.cues.markup import read_markup
from stillvoice.editing.mentions import RECORDING, Mention, Mentions, Revised, unsaid_values
from stillvoice.editing.patterns import words_pattern
from stillvoice.editing.substitution import Substitution
from stillvoice.errors import Cancelled, FileError, OptionError
from stillvoice.library import records, replacements, segment_rows
from stillvoice.library.entries import Library, tidy_title
from stillvoice.library.entry import Entry
from stillvoice.library.near_spellings import NearSpellings, Spelling
from stillvoice.library.remains import remains
from stillvoice.library.replacements import PSEUDONYMS, Patch, Swap
from stillvoice.transcript import Transcript
from stillvoice_models.base.phrases import phrase

#: Each takes about half a kilobyte in the preview, and a little over one in the undo history.
MAX_MENTIONS = 200_000


@dataclass
class Replacement:
    """What a replacement changes, or would change."""

    mentions: list[Mention] = field(default_factory=list)
    #: Other words that may be the same name. They are not replaced.
    near_spellings: list[Spelling] = field(default_factory=list)
    #: In how many of the transcripts the new name stands already, perhaps for somebody else.
    taken: int = 0
    #: Where the name still is afterwards, as phrases.
    remains: list[str] = field(default_factory=list)


class Replacing:
    """It reads the transcripts when it is made, and holds nothing open."""

    def __init__(
        self,
        library: Library,
        names: Substitution,
        entry_ids: Iterable[int],
        cancel: threading.Event | None = None,
    ) -> None:
        self.names, self.entry_ids, self.preview = names, sorted(set(entry_ids)), Replacement()
        #: Those that hold the name, each with the names and tags of its recording's files.
        self._read: dict[int, tuple[Entry, list[str]]] = {}
        near, new = NearSpellings(names), words_pattern([names.new], match_case=True)
        holds = names.in_labels.search
        with library.reading():
            for entry_id in self.entry_ids:
                if cancel and cancel.is_set():
                    raise Cancelled
                entry = library.entry(entry_id)
                shown, hidden = _texts(library, entry)
                near.read(shown)
                self.preview.taken += names.new in shown and bool(new.search(shown))
                files = [path.name for path in files_of(entry.media)] if entry.media else []
                if any(map(holds, (shown, hidden, *files))) and self._add(library, entry, files):
                    continue
                # Only now, since opening a video is slow, and any other mention keeps its tags out.
                if tags := list(filter(holds, _video_tags(entry.media))):
                    self._add(library, entry, tags)
            self.preview.near_spellings = near.offered()
            self.preview.remains = remains(library, names, self.entry_ids)

    def carry_out(self, library: Library, spared: Collection[Mention] = ()) -> int | None:
        """In all the transcripts or none. Returns the step to undo, or None if there was nothing to do."""
        spared, patches = set(spared), {}
        # Worked out first, so that others wait for the library only while it is written.
        for entry_id in dict.fromkeys(m.entry_id for m in self.preview.mentions if m not in spared):
            was, files = self._read[entry_id]
            with library.reading():
                entry, transcript = library.entry(entry_id), library.load(entry_id)
                pseudonyms = library.attachment(entry_id, PSEUDONYMS, list[str]) or []
            if (entry.revision, entry.title) != (was.revision, was.title):
                raise replacements.changed_meanwhile(entry.title)
            revised = Mentions(entry_id, entry.title, transcript, self.names, files).replaced(spared)
            patches[entry_id] = self._patch(entry, transcript, revised, pseudonyms)
        return replacements.record(library, patches) if patches else None

    def _add(self, library: Library, entry: Entry, files: list[str]) -> bool:
        """Returns whether its exports will leave out the recording's name and tags."""
        transcript = library.load(entry.id)
        found = Mentions(entry.id, entry.title, transcript, self.names, files).all
        if found := [m for m in found if not (m.kind == RECORDING and transcript.pseudonymised)]:
            self._read[entry.id] = entry, files
            self.preview.mentions += found
        if len(self.preview.mentions) > MAX_MENTIONS:
            raise OptionError(
                phrase(
                    "“{name}” stands in over {limit} places; choose fewer transcripts.",
                    name=self.names.old,
                    limit=MAX_MENTIONS,
                )
            )
        return bool(found) or transcript.pseudonymised

    def _patch(self, entry: Entry, old: Transcript, revised: Revised, pseudonyms: list[str]) -> Patch:
        new = revised.transcript
        changed = [pair for pair in zip(old.segments, new.segments, strict=True) if pair[0] is not pair[1]]
        bearers = Counter(revised.speakers.get(n or "", n) for n in {s.speaker for s in old.segments})
        speakers = []
        for name, heir in revised.speakers.items():
            starts = sorted({s.start for s in (*old.segments, *new.segments) if s.speaker == name})
            speakers.append((Swap(name, heir), starts if bearers[heir] > 1 else None))
        return Patch(
            words=Swap(self.names.old, self.names.new),
            title=Swap(entry.title, tidy_title(revised.title)),
            details=Swap(records.encode_details(old), records.encode_details(new)),
            segments=[Swap(*map(records.encode_segment, pair)) for pair in changed],
            speakers=speakers,
            pseudonyms=Swap(
                pseudonyms, list(dict.fromkeys([*map(self.names.replace, pseudonyms), *revised.pseudonyms]))
            ),
            revision=entry.revision,
            edited=entry.edited,
        )


def _texts(library: Library, entry: Entry) -> tuple[str, str]:
    """All that its pages show, and all else that it holds. This is far quicker than loading it."""
    with library.reading() as db:
        segments, details = records.skim(segment_rows.bodies(db, entry.id)), library.details(entry.id)
    speakers = dict.fromkeys(segment.speaker for segment in segments if segment.speaker)
    said = "\n".join([segment.text for segment in segments])
    shown = [entry.title, *speakers, said, *(marked.note for marked in details.highlights)]
    hidden = [details.subtitle_header, details.model, *(notice.message for notice in details.notices)]
    hidden += [text for notice in details.notices for text in unsaid_values(notice.message)]
    hidden += [*(marked.text for marked in details.highlights), *_beside_the_text(segments, said)]
    return "\0".join(shown), "\0".join(hidden)


def _beside_the_text(segments: list[records.Skimmed], said: str) -> Iterator[str]:
    if (heard := "\n".join(["".join([word.word for word in s.words]) for s in segments])) != said:
        yield heard
    if cues := [segment.cue for segment in segments if segment.cue]:
        yield "\n".join(read_markup(s.cue.text, s.cue.format).text if s.cue else s.text for s in segments)
        yield from (text.replace("\\r", " ") for cue in cues for text in (cue.text, cue.settings))


def _video_tags(media: Path | None) -> list[str]:
    """A copy with subtitles would take them over."""
    if media and media.suffix.lower() in VIDEO_SUFFIXES and os.path.isfile(media):  # noqa: PTH113 (never raises)
        from stillvoice.exports.video.tracks import tags_of  # late, since it loads FFmpeg

        with suppress(FileError):
            return tags_of(media)
    return []
