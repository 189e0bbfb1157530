"""Saying who speaks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Signal
from PySide6.QtWidgets import QMenu, QWidget

from stillvoice import Segment
from stillvoice.editing import speakers
from stillvoice.editing.draft import Change
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript.speaker_names import is_numbered, name_key, tidy_name
from stillvoice_app.base.locale import tr
from stillvoice_app.desktop.keyboard import key_name
from stillvoice_app.gui.playback.player import Player
from stillvoice_app.gui.review.text_view.editor import Editor
from stillvoice_app.gui.review.text_view.roster import shown_name
from stillvoice_app.gui.widgets.actions import command, item, pop_up
from stillvoice_app.gui.widgets.name_box import NameBox
from stillvoice_app.gui.widgets.painted import menu_text

NUMBERED = 9
#: About where the names begin in the margin.
_NAMES_INSET = 60


def menu_entry(text: str, key: str) -> str:
    """For a menu's item whose key is handled elsewhere."""
    return f"{text}\t{key_name(key)}"


class Speakers(QObject):
    #: What was done, for where the text does not show it.
    done = Signal(str)
    finding_wanted = Signal()
    #: With a name that the user has given to a speaker, and that no other had.
    named = Signal(str)
    #: With the speaker whose voice it is.
    remembering_wanted = Signal(str)
    naming_wanted = Signal()

    def __init__(self, pane: QWidget, editor: Editor, player: Player) -> None:
        super().__init__(pane)
        self._pane, self._editor, self._player = pane, editor, player
        self._draft, self._roster = editor.draft, editor.roster
        #: Whether the recording has played on since the caret was last moved.
        self._listened = False
        #: Gives the names to choose from, when one is typed.
        self.names_in_use: Callable[[], list[str]] = list
        command(pane, tr("Speaker"), self._pop_up_at_caret, "Ctrl+T")
        self.find_action = command(pane, tr("&Find speakers…"), self._want_finding, "Ctrl+Shift+T")
        command(pane, tr("No speaker"), lambda: self.assign(None), "Ctrl+0")
        for number in range(1, NUMBERED + 1):
            text = tr("Speaker {number}", number=number)
            command(pane, text, partial(self._assign_numbered, number), f"Ctrl+{number}")
        player.moved.connect(self._playhead_moved)
        editor.cursorPositionChanged.connect(self._caret_moved)
        editor.draft.replaced.connect(self._caret_moved)

    def assign(self, name: str | None) -> None:
        """Give the selection, or else the turn that is being heard, or else the caret's, to a speaker."""
        if self._draft.editable:
            self._give(self._chosen_turn(), name)

    def rename(self, old: str | None, new: str) -> None:
        """The name of another speaker merges the two."""
        new = tidy_name(new) or ""
        merges = new != old and new in self._roster.numbers
        self._roster.pass_on(old or "", new)
        self._apply(speakers.rename_speaker(self._draft.segments, old, new))
        if old and merges:
            self.done.emit(
                tr("Merged {speaker} into {other}.", speaker=shown_name(old), other=shown_name(new))
            )
        elif new and new != old:
            self.named.emit(new)

    def play_sample(self, name: str) -> None:
        if sample := speakers.sample(self._draft.segments, name):
            self._player.play(*sample, rest=self._player.position)

    def pop_up_for(self, index: int, where: QPoint) -> None:
        """The menu of a paragraph whose name was clicked, whatever is playing."""
        if self._draft.editable:
            if index not in self._editor.selected_segments():
                self._editor.select(index, 0)
            turn = None if self._editor.textCursor().hasSelection() else self._turn_of(index)
            if turn and not turn.speaker:  # Each such segment is a turn, but the click was beside them all.
                shown = self._editor.paragraphs
                turn = speakers.Turn(None, shown.indices(shown.number_of(index)), turn.start, turn.end)
            pop_up(self._pane, partial(self._fill_menu, turn), where)

    def fill_menu(self, menu: QMenu) -> None:
        self._fill_menu(self._chosen_turn(), menu)

    def fill_menu_at_caret(self, menu: QMenu) -> None:
        selected = self._editor.textCursor().hasSelection()
        self._fill_menu(None if selected else self._turn_of(self._editor.caret()[0]), menu)

    def fill_speaker_menu(self, name: str, menu: QMenu, chip: QWidget | None = None) -> None:
        """What can be done with all that one speaker says."""
        who = menu_text(shown_name(name))
        item(menu, tr("&Play a sample of {speaker}", speaker=who), partial(self.play_sample, name))
        if not self._draft.editable:
            return
        item(menu, tr("&Rename {speaker} everywhere…", speaker=who), partial(self.ask_and_rename, name, chip))
        if not is_numbered(name):
            item(
                menu,
                tr("Remember the &voice of {speaker}", speaker=who),
                partial(self.remembering_wanted.emit, name),
            )
        if others := [other for other in self._roster.numbers if other != name]:
            # Translators: a submenu of the other speakers.
            merging = menu.addMenu(tr("&Merge {speaker} into", speaker=who))
            for other in others:
                item(merging, menu_text(shown_name(other)), partial(self.rename, name, other))

    def _fill_menu(self, turn: speakers.Turn | None, menu: QMenu) -> None:
        """The turn is fixed as the menu opens, since the recording plays on. None is the selection."""
        current = turn.speaker if turn else self._draft.segments[self._editor.caret()[0]].speaker
        if turn:
            # Translators: a heading in a menu, above the speakers.
            heading = tr("Give the turn at {time} to", time=short_timecode(turn.start))
        else:
            # Translators: a heading in a menu, above the speakers.
            heading = tr("Give the selection to")
        menu.addAction(heading).setEnabled(False)
        give = partial(self._give_if_unchanged, list(self._draft.segments), turn)
        for name, number in self._roster.numbers.items():
            who = menu_text(shown_name(name))
            text = menu_entry(who, f"Ctrl+{number}") if number <= NUMBERED else who
            item(menu, text, partial(give, name), checked=name == current)
        item(
            menu,
            tr("&New speaker…"),
            partial(self._ask, tr("New speaker"), "", partial(self._introduce, give)),
        )
        if current:
            item(menu, menu_entry(tr("No speaker"), "Ctrl+0"), partial(give, None))
            menu.addSeparator()
            self.fill_speaker_menu(current, menu)
        elif self._roster.numbers:
            menu.addSeparator()
            item(menu, tr("Name &all unnamed segments…"), partial(self.ask_and_rename, None))
        menu.addSeparator()
        menu.addAction(self.find_action)
        if any(map(is_numbered, self._roster.numbers)):
            # Translators: a command, to give names to the speakers whose voices are known.
            item(menu, tr("Name &known voices"), self.naming_wanted.emit)

    def _chosen_turn(self) -> speakers.Turn | None:
        """None for the selection, unless that was left behind, out of sight, while listening."""
        editor = self._editor
        listening = self._listened or self._is_playing()
        if editor.textCursor().hasSelection():
            selected = editor.selected_segments()
            if not listening or any(index in selected for index in editor.visible_segments()):
                return None
        if listening:
            return speakers.turn_at(self._draft.segments, self._player.position)
        return self._turn_of(editor.caret()[0])

    def _turn_of(self, index: int) -> speakers.Turn:
        return next(turn for turn in speakers.turns(self._draft.segments) if index in turn.indices)

    def _introduce(self, give: Callable[[str], None], name: str) -> None:
        before = set(self._roster.numbers)
        give(name)
        for new in self._roster.numbers.keys() - before:
            self.named.emit(new)

    def _give_if_unchanged(
        self, segments: list[Segment], turn: speakers.Turn | None, name: str | None
    ) -> None:
        """A job can end, and change the text, while a menu is open."""
        if segments == self._draft.segments:
            self._give(turn, name)

    def _give(self, turn: speakers.Turn | None, name: str | None) -> None:
        segments = self._draft.segments
        if turn is None:
            self._apply(speakers.give_text(segments, *self._editor.selection(), name))
            return
        elsewhere = self._editor.caret()[0] not in turn.indices
        self._apply(change := speakers.set_speaker(segments, turn.indices, name))
        if change and elsewhere:
            time = short_timecode(turn.start)
            self.done.emit(
                tr("Gave the turn at {time} to {speaker}.", time=time, speaker=shown_name(name))
                if name
                else tr("Gave the turn at {time} to nobody.", time=time)
            )

    def _apply(self, change: Change) -> None:
        listened = self._listened  # regrouping the text may shift the caret, which is not the user's doing
        self._draft.apply(change)
        self._listened = listened

    def _is_playing(self) -> bool:
        return self._player.playing and not self._player.sampling

    def _playhead_moved(self) -> None:
        self._listened |= self._is_playing()

    def _caret_moved(self) -> None:
        self._listened = False

    def _pop_up_at_caret(self) -> None:
        if self._draft.editable:
            where = self._editor.viewport().mapToGlobal(self._editor.cursorRect().bottomLeft())
            pop_up(self._pane, self.fill_menu, where)

    def _want_finding(self) -> None:
        if self._draft.editable:
            self.finding_wanted.emit()

    def _assign_numbered(self, number: int) -> None:
        self.assign(self._roster.name_of(number))

    def ask_and_rename(self, old: str | None, chip: QWidget | None = None) -> None:
        what = tr("The speaker's name") if old else tr("Name all unnamed segments")
        self._ask(what, old or "", partial(self.rename, old), chip)

    def _ask(self, what: str, name: str, keep: Callable[[str], object], chip: QWidget | None = None) -> None:
        """On the speaker's chip, or else in the margin beside the caret's paragraph."""
        editor, draft = self._editor, self._draft.current
        over, place = editor.viewport(), editor.cursorRect(editor.cursor_at(editor.caret()[0]))
        place.moveTop(max(0, min(place.top(), over.height() - place.height())))
        place.moveLeft(over.width() if self._draft.right_to_left else _NAMES_INSET - over.x())
        if chip or editor.isHidden():
            over = chip or self._pane
            place = chip.rect() if chip else QRect(over.rect().center(), over.rect().center())
        if chip and chip.hasFocus():  # A renamed speaker gets a new chip.
            editor.setFocus()
        # The transcript's own would merge two speakers, for which there is a menu.
        seen, choices = set(map(name_key, self._roster.numbers)), []
        for other in self.names_in_use():
            choices += [other] * (name_key(other) not in seen)
            seen.add(name_key(other))

        def entered(typed: str) -> None:
            # A job that ends meanwhile can put another transcript on show.
            if draft is self._draft.current and typed != shown_name(name):
                keep(self._roster.meant_by(typed))

        NameBox(over, place, what, shown_name(name), entered, choices)
