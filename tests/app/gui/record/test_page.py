from stillvoice_app.gui.record.recorder import Recorder, State


def test_a_chime_does_not_end_the_hint_that_the_call_is_unheard(open_window, monkeypatch):
    def hinted_after(seconds, far_peak):
        monkeypatch.setattr(Recorder, "seconds", recorder.seconds + seconds)
        recorder.level.emit(0.5)
        recorder.far_level.emit(far_peak)
        recorder.changed.emit()
        return "default output" in record.page.status.text()

    record = open_window().parts.record
    record.open()
    recorder = record.recorder
    with monkeypatch.context() as recording:
        recording.setattr(recorder, "state", State.RECORDING)
        recording.setattr(recorder, "call", True)
        sounds = (10, 0.0), (10, 0.0), (1, 0.3), (10, 0.0), (10, 0.0), (1, 0.3)
        assert [hinted_after(*sound) for sound in sounds] == [False, True, False, False, True, False]
