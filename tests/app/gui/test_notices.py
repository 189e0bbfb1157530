from stillvoice.audio.reading import open_audio
from stillvoice.transcript import Notice, Transcript
from stillvoice_app.gui import notices
from tests.support.clips import clip_samples
from tests.support.media import AudioTrack, silence, write_media


def test_the_track_is_read_from_the_real_notice(tmp_path):
    tracks = AudioTrack(silence(2)), AudioTrack(clip_samples("sample")[:32000])
    audio = open_audio(write_media(tmp_path / "two.mkv", *tracks))
    for _ in audio.blocks():
        pass
    assert notices.transcribed_track(Transcript((), notices=tuple(audio.notices))) == 2
    assert notices.transcribed_track(Transcript(())) is None


def test_missing_text_is_summed_up_and_passing_notices_are_dropped():
    kept = [Notice("skipped_sound", "", 65, 90), *(Notice("missed_speech", "", t, t + 4) for t in (300, 7))]
    details = Transcript((), notices=(Notice("journal", "Progress can't be saved."), *kept))
    missed, skipped = notices.warnings(details)
    assert "in 2 places, first at 0:07" in missed and "from 1:05 to 1:30" in skipped
    assert notices.lasting(details) == kept and not notices.warnings(details, edited=True)
