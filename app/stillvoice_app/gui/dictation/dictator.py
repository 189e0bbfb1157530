"""Dictation while it is switched on: from the hotkey to the text in another program."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from stillvoice import Options, StillvoiceError, Transcript
from stillvoice.text.scripts import is_cjk, is_unspaced
from stillvoice.text.spacing import one_line
from stillvoice.transcript.types import ABOUT_LANGUAGE
from stillvoice_app.base.locale import tr
from stillvoice_app.capture.microphone import MUTED, MUTED_PEAK, inputs
from stillvoice_app.desktop.keyboard import Keyboard
from stillvoice_app.desktop.pasting import Paster
from stillvoice_app.gui.dictation.indicator import Indicator
from stillvoice_app.gui.dictation.listener import Listener, Speech
from stillvoice_app.gui.dictation.trigger import Trigger
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.messages import Messages, Offer
from stillvoice_app.processes.messages import Dictate
from stillvoice_models.base.phrases import sentences

_NO_KEYBOARD = tr("This desktop lets no program insert text.")
_STOPPED = tr("Dictation has stopped.")
_DOUBTFUL = tr("Some speech may be missing or wrong.")
_EXCERPT_LETTERS = 160


class _Problem(NamedTuple):
    title: str
    detail: str
    #: The dictated text that is offered with it, if any.
    text: str = ""


def insertable(text: str) -> str:
    """Without line breaks, which could run a command or send a message, and with a space for what follows."""
    line = one_line(text)
    return f"{line} " if line and not (is_unspaced(line[-1]) or is_cjk(line[-1])) else line


class Dictator(QObject):
    #: With each `Transcript` that has words.
    dictated = Signal(object)

    def __init__(
        self, keyboard: Keyboard | None, preferences: Preferences, messages: Messages, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.last_text = ""
        self._keyboard, self._preferences, self._messages = keyboard, preferences, messages
        self.indicator, self.listener = Indicator(), Listener(self)
        self.listener.changed.connect(self._show_state)
        self.listener.level.connect(self._on_level)
        self.listener.ended.connect(self._on_ended)
        self.listener.failed.connect(self._on_failed)
        self.listener.microphone_failed.connect(self._warn)
        self._is_heard = False
        #: The indicator shows the first, whenever no dictation needs it.
        self._problems: list[_Problem] = []
        if keyboard:
            self._trigger, self._paster = Trigger(keyboard, self), Paster(keyboard, self)
            self._trigger.pressed.connect(self.toggle)
            self._trigger.released.connect(self.listener.stop)
            keyboard.escaped.connect(self.listener.cancel)
            self._paster.refused.connect(self._offer)
            self._paster.inserted.connect(self._withdraw)
        # The first look at the microphones is slow, and would cost the first syllable.
        inputs()

    def toggle(self, receiver: Callable[[str, str], bool] | None = None) -> str:
        """Returns why it could not start, if so. A `receiver` gets the outcome of a dictation that ends."""
        if self.listener.listening and self.listener.speech:
            self.listener.speech.receiver = receiver
            self.listener.stop()
            return ""
        if not self.listener.busy:
            del self._problems[:1]  # It has been seen, and the window keeps it.
        settings = self._preferences.now
        usual = settings.recipe().options
        options = Options(
            language=usual.language,
            candidates=usual.candidates,
            glossary=usual.glossary,
            chinese_script=usual.chinese_script,
        )
        focus, self._is_heard = self._keyboard.focus() if self._keyboard else 0, False
        try:
            self.listener.start(Speech(Dictate(options, settings.device, settings.threads), focus))
        except StillvoiceError as error:
            self._warn(str(error))
            return str(error)
        return ""

    def close(self) -> None:
        self.listener.close()
        if self._keyboard:
            self._trigger.close()
            self._paster.close()
            self._keyboard.close()
        self.indicator.close()
        self.indicator.deleteLater()

    def _show_state(self) -> None:
        listener = self.listener
        if self._keyboard:
            self._keyboard.take_escape(listener.busy)
        # Translators: Escape is the key.
        hint = tr("Escape cancels.") if self._keyboard else ""
        if listener.listening:
            self.indicator.say(
                tr("Listening") if self._is_heard else tr("Opening the microphone…"), hint, level=True
            )
        elif listener.busy:
            self.indicator.say(tr("Writing…"), hint)
        elif self._problems:
            self._show_problem(self._problems[0])
        else:
            self.indicator.hide()
            self.indicator.meter.reset()

    def _on_level(self, peak: float) -> None:
        self.indicator.meter.show_peak(peak)
        if not self._is_heard:
            self._is_heard = True
            self._show_state()

    def _on_ended(self, speech: Speech, transcript: Transcript | None) -> None:
        text = self._keep(transcript) if transcript else ""
        was_received = speech.receiver is not None and speech.receiver("", text)
        if transcript is None:
            return
        if text and not was_received:
            self._insert(text, speech.focus)
        for notice in transcript.notices:
            if notice.kind in ABOUT_LANGUAGE:
                self._warn(notice.message, _DOUBTFUL)
            elif notice.kind == "device":
                self._messages.warn(notice.message)
        if not (text or self.listener.busy or self._problems):
            self.indicator.say(
                tr("No speech was heard."), MUTED if speech.peak <= MUTED_PEAK else "", brief=True
            )

    def _on_failed(self, speech: Speech, recognised: Transcript) -> None:
        """A part is only offered, since once inserted it could pass for the whole."""
        if speech.receiver:
            speech.receiver(speech.problem, "")
        if text := self._keep(recognised):
            self._offer(text, sentences(speech.problem, tr("The text until then is kept.")))
        else:
            self._warn(speech.problem)

    def _keep(self, transcript: Transcript) -> str:
        if text := insertable(transcript.text):
            self.last_text = text
            self.dictated.emit(transcript)
        return text

    def _insert(self, text: str, focus: int | None = None) -> None:
        """Without `focus`, wherever it is now."""
        if self._keyboard:
            self._paster.paste(text, self._keyboard.focus() if focus is None else focus)
        else:
            self._offer(text, _NO_KEYBOARD)

    def _offer(self, text: str, why: str) -> None:
        excerpt = textwrap.shorten(text, _EXCERPT_LETTERS, placeholder="…")
        excerpt = excerpt if len(excerpt) > 1 else text[:_EXCERPT_LETTERS]
        # The window keeps it too, for the keyboard and for when the next dictation takes the indicator.
        self._messages.warn(sentences(why, tr("“{text}”", text=excerpt)), _copy_offer(text))
        self._problems.append(_Problem(why, excerpt, text))
        self._show_state()

    def _withdraw(self, inserted: str) -> None:
        if offered := [problem for problem in self._problems if problem.text == inserted]:
            self._problems.remove(offered[-1])
            self._show_state()

    def _warn(self, problem: str, title: str = _STOPPED) -> None:
        self._messages.warn(problem)
        self._problems.append(_Problem(title, problem))
        self._show_state()

    def _show_problem(self, problem: _Problem) -> None:
        def take_up(run: Callable[[], object]) -> None:
            self._problems.remove(problem)
            self._show_state()
            run()

        offers: list[Offer] = []
        if problem.text and self._keyboard:
            offers.append((tr("Insert here"), partial(self._insert, problem.text)))
        if problem.text:
            offers.append(_copy_offer(problem.text))
        offers.append((tr("Close"), lambda: None))
        closing = [(label, partial(take_up, run)) for label, run in offers]
        self.indicator.say(problem.title, problem.detail, *closing)


def _copy_offer(text: str) -> Offer:
    return tr("Copy"), partial(QGuiApplication.clipboard().setText, text)
