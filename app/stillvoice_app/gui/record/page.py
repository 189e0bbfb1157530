"""The Record page: the choice of input, the level, and the captions as they come."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtMultimedia import QAudioDevice, QMediaDevices
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from stillvoice import LiveUpdate
from stillvoice.live import LAGGING_SECONDS
from stillvoice.options import AUTO_MODEL
from stillvoice.recognizers.lineup import installed
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.locale import shown, tr, trc
from stillvoice_app.capture.microphone import MUTED, MUTED_PEAK, NO_MICROPHONE, inputs
from stillvoice_app.gui import wording
from stillvoice_app.gui.model_offers import ModelOffers
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.record.caption_text import CaptionText
from stillvoice_app.gui.record.large_captions import LargeCaptions
from stillvoice_app.gui.record.recorder import Recorder, State
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import STRETCH, button, choice, column, frame, icon, label, row, select
from stillvoice_app.gui.widgets.message_tray import MessageTray
from stillvoice_app.gui.widgets.messages import RECORD, Kind, Message, Messages
from stillvoice_app.gui.widgets.meter import LevelMeter
from stillvoice_app.gui.widgets.painted import Switch
from stillvoice_app.gui.widgets.wrapping import wrapping_row
from stillvoice_app.processes.messages import Caption
from stillvoice_models.store.catalogue import DETECTOR

#: The smallest download whose captions are of use.
_OFFERED_MODEL = "base"
_NO_CAPTIONS = ""
_MUTED_SECONDS = 5.0
#: Counted from the last sound, since a ring or a chime does not show that the call is heard.
_UNHEARD_SECONDS = 15.0
_BUTTON = {State.IDLE: tr("Start recording"), State.RECORDING: tr("Stop"), State.FINISHING: tr("Save now")}


class RecordPage(QWidget):
    #: The clock moved on or the state changed.
    refreshed = Signal()
    _is_shown = False

    def __init__(
        self, recorder: Recorder, offers: ModelOffers, preferences: Preferences, messages: Messages
    ) -> None:
        super().__init__()
        self._messages, self._offers, models = messages, offers, offers.models
        #: The input whose level shows before the start, and whether the computer's does too.
        self._previewed: tuple[object, bool] | None = None
        self._recorder, self._models, self._preferences = recorder, models, preferences
        self._inputs: list[QAudioDevice] = []
        self._chosen_model: str | None = None
        self._last_sound = self._last_far_sound = 0.0
        self._lay_out()
        self._devices = QMediaDevices(self)
        self._devices.audioInputsChanged.connect(self._list_inputs)
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._refresh)
        models.listed.connect(self._list_models)
        models.progressed.connect(self._offer_model)
        recorder.changed.connect(self._refresh)
        recorder.level.connect(self._on_level)
        recorder.far_level.connect(self._on_far_level)
        recorder.updated.connect(self._on_update)
        recorder.ended.connect(self._on_ended)
        self._list_models()
        self._list_inputs()

    def _lay_out(self) -> None:
        tip = tr("Automatic takes the most accurate model that this computer keeps up with")
        self.input, self.model = (
            choice(tr("Microphone")),
            choice(tr("Caption model"), (), self._on_model, tip=tip),
        )
        # Translators: no microphone.
        self.input.setPlaceholderText(tr("None found"))
        self.input.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.input.setMinimumContentsLength(10)
        self.input.activated.connect(self._refresh)
        self.model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.toggle = button(_BUTTON[State.IDLE], self._on_toggle, "primary")
        self.toggle.setMinimumWidth(_widest(self.toggle, *_BUTTON.values()) + 8)
        self.elapsed, self.meter = label(scale=1.3, bold=True), LevelMeter(tr("Microphone level"))
        self.call = Switch(tr("Record a call"))
        self.call.setToolTip(tr("Also record what the computer plays, so that each side becomes a speaker"))
        self.call.toggled.connect(self._refresh)
        self.far_meter = LevelMeter(tr("Level of the computer's sound"))
        self.status = label(kind="muted", wrap=True)
        self.text = CaptionText()
        self.large = LargeCaptions(self)
        self._pause = command(
            self, tr("Pause or resume the recording"), self._recorder.toggle_pause, "Ctrl+Space", "F9"
        )
        self._mark = command(self, tr("Mark this moment"), self._on_mark, "Ctrl+M")
        self.pause = button(tr("Resume"), self._pause.trigger, tip=self._pause.toolTip())
        self.pause.setMinimumWidth(_widest(self.pause, tr("Resume"), tr("Pause")))
        # Translators: a verb, on the button that marks a moment of the recording.
        self.mark = button(tr("Mark"), self._mark.trigger, tip=self._mark.toolTip())
        self.mark.setIcon(icon("flag"))
        self.status.setMinimumHeight(2 * self.status.fontMetrics().lineSpacing() + 2)
        self.elapsed.setMinimumWidth(self.elapsed.fontMetrics().horizontalAdvance("0:00:00"))
        tray = MessageTray(self._messages, self.text)
        tray.left.connect(self.setFocus)
        top = wrapping_row(
            label(trc("page", "Record"), scale=1.35, bold=True),
            STRETCH,
            self.call,
            6,
            button(tr("Large captions"), self.large.show),
        )
        microphone = row(label(tr("Microphone"), "muted"), self.input, grow=self.input)
        choices = wrapping_row(
            microphone, 6, row(label(tr("Captions"), "muted"), self.model), grow=microphone
        )
        meters = column(self.meter, self.far_meter, spacing=3)
        level = row(self.elapsed, meters, STRETCH, spacing=6, grow=meters)
        controls = wrapping_row(self.toggle, self.pause, self.mark, 4, level, spacing=6, grow=level)
        card = frame(column(controls, self.status, spacing=4, margins=(12, 12, 12, 6)), "card")
        self.setLayout(column(top, choices, tray, card, margins=(12, 8, 12, 12), grow=tray))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._is_shown = event.type() == QEvent.Type.Show
            self._preview()
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Not a focus proxy, which would trap the Tab key in the page.
        (self.toggle if self.toggle.isEnabled() else self.call).setFocus()

    def _preview(self) -> None:
        """The microphone is open only while this page can be seen."""
        wanted = self._is_shown and self._inputs and self._recorder.state == State.IDLE
        device = self._inputs[self.input.currentIndex()] if wanted else None
        previewed = (device.id(), self.call.isChecked()) if device else None
        if previewed != self._previewed:
            self._previewed = previewed
            self._recorder.listen(device, call=self.call.isChecked())
            self.meter.reset()
            self.far_meter.reset()

    def _on_mark(self) -> None:
        self._recorder.mark()
        news = tr(
            "Marked {time}. It will be among the transcript's highlights.",
            time=short_timecode(self._recorder.seconds),
        )
        self._messages.tell(news, about=RECORD)

    def _on_toggle(self) -> None:
        recorder = self._recorder
        if recorder.state == State.RECORDING:
            recorder.stop()
        elif recorder.state == State.FINISHING:
            recorder.save_now()
        elif self._inputs:
            self._last_sound = self._last_far_sound = 0.0
            self.large.text.reset()
            settings, model = self._preferences.now, self.model.currentData()
            recipe = replace(settings.recipe().with_options(translate=False), model=model)
            captions = Caption(recipe, settings.threads) if model else None
            self._previewed = None
            recorder.start(self._inputs[self.input.currentIndex()], captions, call=self.call.isChecked())
            self._preview()

    def _list_inputs(self) -> None:
        chosen = self._inputs[self.input.currentIndex()].id() if self._inputs else None
        self._inputs = inputs()
        self.input.clear()
        self.input.addItems([device.description() for device in self._inputs])
        self.input.setCurrentIndex(next((n for n, one in enumerate(self._inputs) if one.id() == chosen), 0))
        self._refresh()

    def _list_models(self) -> None:
        if self._recorder.state != State.IDLE:
            return
        names = [model.name for model in self._models.available()]
        self.model.clear()
        offered = [*([AUTO_MODEL] if installed(self._models.available()) else []), *names, _NO_CAPTIONS]
        for name in offered:
            self.model.addItem(wording.model_name(name) if name else trc("captions", "Off"), name)
        wanted = (self._chosen_model, *offered)
        select(self.model, next(name for name in wanted if name in offered))
        self._refresh()

    def _offer_model(self) -> None:
        better, names = self._models.row(_OFFERED_MODEL), {model.name for model in self._models.available()}
        is_due = not (self._recorder.busy or self._models.is_downloading(_OFFERED_MODEL))
        if not (better and is_due) or better.available or names - {DETECTOR}:
            self._messages.keep(self)
            return
        text = (
            tr("Captions by the model {model} are rough. A small download improves them.", model=DETECTOR)
            if names
            else tr("Captions need a model that is not on this computer. You can also record without them.")
        )
        self._messages.keep(self, Message(text, Kind.OFFER, (self._offers.download(better),), RECORD))

    def _on_model(self, name: str) -> None:
        self._chosen_model = name
        self._refresh()

    def _on_level(self, peak: float) -> None:
        self.meter.show_peak(peak)
        if peak > MUTED_PEAK:
            self._last_sound = self._recorder.seconds

    def _on_far_level(self, peak: float) -> None:
        self.far_meter.show_peak(peak)
        if peak > MUTED_PEAK:
            self._last_far_sound = self._recorder.seconds

    def _on_update(self, update: LiveUpdate) -> None:
        self.text.show_update(update)
        self.large.text.show_update(update)
        self._refresh()

    def _on_ended(self) -> None:
        self.text.reset()
        self._list_models()
        self._list_inputs()

    def _refresh(self) -> None:
        state = self._recorder.state
        idle = state == State.IDLE
        if state != State.RECORDING:
            self._ticker.stop()
        elif not self._ticker.isActive():
            self._ticker.start()
        if state == State.FINISHING:
            self.meter.reset()
            self.far_meter.reset()
        self._preview()
        self._offer_model()
        for control in (self._pause, self._mark, self.pause, self.mark):
            control.setEnabled(state == State.RECORDING)
        self.pause.setText(tr("Resume") if self._recorder.paused else tr("Pause"))
        self.toggle.setText(_BUTTON[state])
        self.toggle.setEnabled(not idle or (bool(self._inputs) and self._models.rows is not None))
        self.input.setEnabled(idle and bool(self._inputs))
        self.model.setEnabled(idle)
        self.call.setEnabled(idle)
        self.far_meter.setVisible(self.call.isChecked())
        self.elapsed.setText(short_timecode(self._recorder.seconds))
        self.text.setPlaceholderText(
            tr("Your words appear here as you speak.") if self.model.currentData() else ""
        )
        status = self._status()
        self.status.setText(status)
        self.large.status.setText(tr("Not recording.") if idle else status)
        self.refreshed.emit()

    def _status(self) -> str:
        recorder = self._recorder
        if recorder.state == State.FINISHING:
            return tr("The audio is saved. Finishing the captions…")
        if recorder.state == State.IDLE:
            if not self._inputs:
                return shown(NO_MICROPHONE)
            if self.call.isChecked():
                return tr(
                    "All that the computer plays is recorded too. Wear headphones, and tell the others."
                )
            return tr(
                "Speak to try the level. Nothing is kept until you start, and then only on this computer."
            )
        if recorder.paused:
            return tr("Paused. Nothing is recorded until you resume.")
        if recorder.seconds - self._last_sound > _MUTED_SECONDS:
            return shown(MUTED)
        if recorder.call and recorder.seconds - self._last_far_sound > _UNHEARD_SECONDS:
            return tr(
                "The computer is playing nothing. If the others are talking, "
                "check that the call uses the system's default output."
            )
        if recorder.loading:
            return tr("Recording. Captions start once the model has loaded.")
        if not recorder.captions.busy:
            return tr("Recording without captions.")
        if recorder.lag >= LAGGING_SECONDS:
            return tr("Captions are {time} behind. No audio is lost.", time=wording.span(recorder.lag))
        return wording.joined(trc("state", "Recording"), wording.language_name(recorder.language, alone=True))


def _widest(widget: QPushButton, *texts: str) -> int:
    """The width that suits each text that the button can have."""
    width = widget.fontMetrics().horizontalAdvance
    return widget.sizeHint().width() - width(widget.text()) + max(map(width, texts))
