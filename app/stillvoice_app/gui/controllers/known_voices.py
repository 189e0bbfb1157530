"""Remembering the speakers of the transcript that is open, and knowing them again."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from stillvoice import People, StillvoiceError, VoiceMatch
from stillvoice.library import speakers
from stillvoice.people.store import LEAST_SECONDS, Store
from stillvoice.transcript.speaker_names import is_numbered, name_key, speaker_label
from stillvoice_app.base import wording
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.voice_tasks import VoiceTasks
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_models.base.phrases import sentences

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane

_OFFER, _SUGGESTIONS = "voice to remember", "suggested names"  # untranslated


class KnownVoices:
    def __init__(self, parts: Parts, tasks: VoiceTasks) -> None:
        self._parts, self._tasks = parts, tasks
        #: The speaker that the user named last, while there is an offer about them.
        self._offered = ""
        self._suggested: list[VoiceMatch] = []
        #: Those that are being shown.
        self._asked: list[VoiceMatch] = []
        parts.area.pane_made.connect(self._connect)
        parts.voice_work.ended.connect(self._load_suggestions)
        parts.speaker_finder.ended.connect(self._load_suggestions)

    def _connect(self, pane: "ReviewPane") -> None:
        tool, draft = pane.speakers, pane.current.draft
        tool.names_in_use = self._names_in_use
        tool.named.connect(self._offer)
        tool.remembering_wanted.connect(self._remember)
        tool.naming_wanted.connect(self._name_speakers)
        draft.replaced.connect(self._withdraw_offer)
        for signal in (draft.replaced, draft.completed):
            signal.connect(self._load_suggestions)
        draft.edited.connect(self._follow_edit)

    def _names_in_use(self) -> list[str]:
        names = []
        with suppress(StillvoiceError):  # Whatever else meets the fault reports it.
            names += [person.name for person in People().list()]
            names += speakers.names_in_use(self._parts.library)
        return names

    def _offer(self, name: str) -> None:
        pane, messages = self._parts.area.pane, self._parts.messages
        seconds = sum(s.end - s.start for s in pane.current.draft.segments if s.speaker == name)
        if is_numbered(name) or seconds < LEAST_SECONDS or not pane.transport.player.media:
            return
        try:
            is_known = bool(Store().find(name))
        except StillvoiceError:
            return
        size = self._tasks.download_bytes()
        text = tr("Remember the voice of {name}?", name=name)
        # Translators: on a button, to store a person's voice.
        verb = tr("Download and remember") if size else tr("Remember")
        detail = tr("It is kept on this computer, to name them in other recordings.")
        if is_known:
            text = tr("Improve the remembered voice of {name} with this recording?", name=name)
            verb = tr("Download and improve") if size else tr("Improve")
            # Translators: "they" is one person, and the lines are telephone lines.
            detail = tr("They are then known in more rooms and on more lines.")
        if size:
            detail = sentences(detail, tr("It needs two small models ({size}).", size=wording.size(size)))
        offers = ((verb, partial(self._remember, name, agreed=True)),)
        self._withdraw_offer()
        self._offered = name
        messages.keep(_OFFER, Message(text, Kind.OFFER, offers, messages.subject, detail=detail))

    def _withdraw_offer(self) -> None:
        self._offered = ""
        self._parts.messages.keep(_OFFER)

    def _remember(self, name: str, *, agreed: bool = False) -> None:
        """`agreed` to a download, if one is needed."""
        pane = self._parts.area.pane
        if name == self._offered:
            self._withdraw_offer()
        if pane.current.document:
            self._tasks.remember(pane.current.document.entry, name, agreed=agreed)

    def _name_speakers(self) -> None:
        if document := self._parts.area.pane.current.document:
            self._tasks.name_speakers([document.entry])

    def _load_suggestions(self) -> None:
        self._suggested = []
        if self._parts.area.entry_id is not None:
            current = self._parts.area.pane.current
            if current.document and current.draft.editable:
                with suppress(StillvoiceError):
                    self._suggested = speakers.suggestions(self._parts.library, current.document.entry.id)
        self._ask()

    def _follow_edit(self) -> None:
        if self._offered and self._offered not in self._parts.area.pane.editor.roster.numbers:
            self._withdraw_offer()
        self._ask()

    def _ask(self) -> None:
        """About the speakers who are still numbered, and the names that nobody has."""
        present = self._parts.area.pane.editor.roster.numbers if self._suggested else {}
        taken = set(map(name_key, present))
        asked = [m for m in self._suggested if m.speaker in present and name_key(m.name) not in taken]
        if asked != self._asked:
            self._asked = asked
            self._parts.messages.keep(_SUGGESTIONS, *map(self._question, asked))

    def _question(self, match: VoiceMatch) -> Message:
        offers = (
            (tr("Listen"), partial(self._parts.area.pane.speakers.play_sample, match.speaker)),
            (tr("Yes"), partial(self._confirm, match)),
            (tr("No"), partial(self._decline, match)),
        )
        # Translators: such as "Is Speaker 2 Ann?".
        text = tr("Is {speaker} {name}?", speaker=speaker_label(match.speaker), name=match.name)
        # Translators: "Yes" is the button, and "them" is one speaker.
        detail = tr("Yes names them, and improves the remembered voice.")
        return Message(text, Kind.OFFER, offers, self._parts.area.entry_id, detail=detail)

    def _confirm(self, match: VoiceMatch) -> None:
        self._load_suggestions()
        is_remembered = match in self._suggested  # The command line may have forgotten them meanwhile.
        self._parts.area.pane.speakers.rename(match.speaker, match.name)
        if is_remembered:
            self._withdraw_offer()
            self._remember(match.name)

    def _decline(self, match: VoiceMatch) -> None:
        try:
            speakers.drop_suggestion(self._parts.library, self._parts.area.entry_id or 0, match.speaker)
        except StillvoiceError as error:
            self._parts.library_panel.failed.emit(error)
        self._load_suggestions()
