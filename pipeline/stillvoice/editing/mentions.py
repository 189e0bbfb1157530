"""Every place in one transcript where a name stands, and the transcript with those places replaced."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import regex

from stillvoice.cues.cue_text import with_present_cue
from stillvoice.cues.markup import read_markup
from stillvoice.editing.draft import Draft
from stillvoice.editing.finding import Matches, RunningText
from stillvoice.editing.highlights import locate, text_of
from stillvoice.editing.rewrite import with_words_of_its_text
from stillvoice.editing.substitution import Substitution
from stillvoice.editing.subtitles.markup_names import renamed_cue, renamed_header
from stillvoice.editing.text import span_at
from stillvoice.text.spacing import controls_as_spaces, one_line
from stillvoice.transcript import Highlight, Notice, Segment, Transcript
from stillvoice.transcript.cutting import has_word_times
from stillvoice.transcript.speaker_names import tidy_name
from stillvoice_models.base.phrases import Phrase, Value, phrase
from stillvoice_models.store.catalogue import CATALOGUE

#: A detail is what no page shows but some export holds. A recording is the name or a tag of its file.
KINDS = TITLE, SPEAKER, TEXT, NOTE, DETAIL, RECORDING = (
    "title", "speaker", "text", "note", "detail", "recording",
)  # fmt: skip
_CONTEXT = 40


@dataclass(frozen=True, slots=True)
class Mention:
    """One place that holds the name."""

    entry_id: int
    title: str
    #: One of KINDS.
    kind: str
    #: In characters, from the start of the whole text or of its label.
    offset: int
    #: None for what belongs to no moment.
    start: float | None
    before: str
    found: str
    after: str
    #: Empty for the recording, whose name and tags are left out of exports instead.
    #: A place is the same place whatever it becomes.
    replacement: str = field(compare=False)

    @property
    def change(self) -> str:
        if self.replacement:
            return f"[{self.found} → {self.replacement}]"
        return phrase("[{name} → left out of exports]", name=self.found)


class Revised(NamedTuple):
    title: str
    #: Its segments still have the old speakers, and those that did not change are the same objects.
    transcript: Transcript
    #: New names by old ones.
    speakers: dict[str, str]
    #: Those that now stand for something that was spoken.
    pseudonyms: list[str]


def unsaid_values(message: str) -> Iterator[str]:
    """The texts that a phrase keeps for other languages, and that its English does not hold."""

    def texts(value: Value) -> Iterator[str]:
        if isinstance(value, Phrase | tuple):
            for inner in value.values.values() if isinstance(value, Phrase) else value:
                yield from texts(inner)
        if isinstance(value, str):
            yield value

    return (text for text in texts(message) if text not in message)


class Mentions:
    def __init__(
        self,
        entry_id: int,
        title: str,
        transcript: Transcript,
        names: Substitution,
        files: Sequence[str] = (),
    ) -> None:
        """`files` are the names and tags of the recording's files."""
        self._entry_id, self._title, self._transcript, self._names = entry_id, title, transcript, names
        self.all: list[Mention] = []
        self._in_title = self._find(TITLE, None, title)
        firsts = {s.speaker: s.start for s in reversed(transcript.segments) if s.speaker}
        self._in_speakers = {
            name: self._find(SPEAKER, firsts[name], name) for name in sorted(firsts, key=firsts.__getitem__)
        }
        self._matches = Matches(RunningText(transcript.segments), names.in_speech)
        self._in_text = [self._add(TEXT, self._moment(n), m) for n, m in enumerate(self._matches.found)]
        self._in_notes = [self._find(NOTE, marked.start, marked.note) for marked in transcript.highlights]
        self._in_details: dict[str, list[tuple[Mention, regex.Match[str]]]] = {}
        self._with_details(transcript, None)
        self._earlier = self._find_earlier_wording()
        for name in dict.fromkeys(files):
            self._find(RECORDING, None, name)

    def replaced(self, spared: Container[Mention] = ()) -> Revised:
        names, old = self._names, self._transcript
        notes = (
            replace(marked, note=self._label(marked.note, found, spared))
            for marked, found in zip(old.highlights, self._in_notes, strict=True)
        )
        draft = Draft(old.segments, highlights=tuple(notes))
        chosen = [number for number, mention in enumerate(self._in_text) if mention not in spared]
        draft.apply(self._matches.replace(chosen, names.edit))
        renamed = ((n, tidy_name(self._label(n, found, spared))) for n, found in self._in_speakers.items())
        speakers = {name: new for name, new in renamed if new and new != name}
        drops_earlier = any(mention not in spared for mention in self._earlier)
        for index, (was, segment) in enumerate(zip(old.segments, draft.segments, strict=True)):
            if drops_earlier or segment is not was or (segment.cue and segment.speaker in speakers):
                named = replace(segment, speaker=speakers.get(segment.speaker or "", segment.speaker))
                now = replace(with_present_cue(with_words_of_its_text(named)), speaker=segment.speaker)
                draft.segments[index] = was if now == was else now
        highlights = tuple(self._up_to_date(marked, draft.segments) for marked in draft.highlights)
        new = replace(old, segments=tuple(draft.segments), highlights=highlights, pseudonymised=True)
        pseudonyms = list(dict.fromkeys(names.pseudonym(self._matches.found[number]) for number in chosen))
        title = self._label(self._title, self._in_title, spared)
        return Revised(title, self._with_details(new, spared), speakers, pseudonyms)

    def _with_details(self, transcript: Transcript, spared: Container[Mention] | None) -> Transcript:
        """With None it only lists them, and each text once, since a tag may stand in every cue."""

        def rename(text: str) -> str:
            if spared is not None:
                return self._label(text, self._in_details.get(text, []), spared)
            if text not in self._in_details:
                self._in_details[text] = self._find(DETAIL, None, text)
            return text

        def tagged(segment: Segment) -> Segment:
            cue = segment.cue and renamed_cue(segment.cue, rename)
            return segment if cue == segment.cue else replace(segment, cue=cue)

        def reworded(notice: Notice) -> Notice:
            """A message that changes is plain text, which keeps no values."""
            message = rename(notice.message)
            changed = [text for text in unsaid_values(notice.message) if rename(text) != text]
            return replace(notice, message=str.__str__(message) if changed else message)

        return replace(
            transcript,
            segments=tuple(map(tagged, transcript.segments)),
            notices=tuple(map(reworded, transcript.notices)),
            subtitle_header=renamed_header(transcript.subtitle_header, rename),
            # The model "small" is not Mr Small's, but a folder that somebody named may be.
            model="+".join(m if m in CATALOGUE else rename(m) for m in transcript.model.split("+")),
        )

    def _find_earlier_wording(self) -> list[Mention]:
        """What cues, word lists and highlights still hold of a text that has been corrected since."""
        segments, found = self._transcript.segments, []
        heard = [
            "".join(word.word for word in s.words) if s.words and not has_word_times(s) else None
            for s in segments
        ]
        written = [
            read_markup(s.cue.text, s.cue.format).text if s.cue and with_present_cue(s) is not s else None
            for s in segments
        ]
        for earlier in filter(any, (heard, written)):
            texts = (
                s.text if text is None else f" {text}" for s, text in zip(segments, earlier, strict=True)
            )
            matches = Matches(RunningText([Segment(0, 0, text) for text in texts]), self._names.in_labels)
            for number, match in enumerate(matches.found):
                pieces = matches.pieces(number)
                if any(earlier[piece.number] is not None for piece in pieces):
                    found.append(self._add(DETAIL, segments[pieces[0].number].start, match))
        for marked in self._transcript.highlights:
            if self._up_to_date(marked, segments) != marked:
                found += [mention for mention, _ in self._find(DETAIL, marked.start, marked.text)]
        return found

    def _up_to_date(self, marked: Highlight, segments: Sequence[Segment]) -> Highlight:
        if not self._names.in_labels.search(marked.text):
            return marked
        words = locate(segments, marked)
        return replace(marked, text=text_of(words) if words else self._names.replace(marked.text))

    def _moment(self, match: int) -> float:
        piece = self._matches.pieces(match)[0]
        span = span_at(segment := self._transcript.segments[piece.number], piece.first)
        return span.word.start if span else segment.start

    def _find(self, kind: str, start: float | None, label: str) -> list[tuple[Mention, regex.Match[str]]]:
        return [(self._add(kind, start, match), match) for match in self._names.in_labels.finditer(label)]

    def _label(
        self, label: str, found: list[tuple[Mention, regex.Match[str]]], spared: Container[Mention]
    ) -> str:
        return self._names.replace(label, [match for mention, match in found if mention not in spared])

    def _add(self, kind: str, start: float | None, match: regex.Match[str]) -> Mention:
        (end, new), first, text = self._names.edit(match), match.start(), match.string
        before = text[max(0, first - _CONTEXT) : first].rpartition("\0")[2]
        after = text[end : end + _CONTEXT].partition("\0")[0]
        if len(before) == _CONTEXT:
            before = "…" + before.split(" ", 1)[-1]
        if len(after) == _CONTEXT:
            after = (after.rsplit(" ", 1)[0] or after) + "…"
        words = controls_as_spaces(before).lstrip(), one_line(text[first:end]), controls_as_spaces(after)
        mention = Mention(self._entry_id, self._title, kind, first, start, *words, new * (kind != RECORDING))
        self.all.append(mention)
        return mention
