from stillvoice.transcript import Notice, Transcript
from stillvoice_app.gui.review import notices


def test_missing_text_is_summed_up_and_passing_notices_are_dropped():
    kept = [Notice("skipped_sound", "", 65, 90), *(Notice("missed_speech", "", t, t + 4) for t in (300, 7))]
    details = Transcript((), notices=(Notice("journal", "Progress can't be saved."), *kept))
    missed, skipped = (notice.message for notice in notices.warnings(details))
    assert "in 2 places, first at 0:07" in missed and "from 1:05 to 1:30" in skipped
    assert notices.lasting(details) == kept and not notices.warnings(details, edited=True)
