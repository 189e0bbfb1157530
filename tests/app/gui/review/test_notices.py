from stillvoice.transcript import Notice, Transcript
from stillvoice_app.gui.review import notices


def test_missing_text_is_summed_up_and_passing_notices_are_dropped():
    kept = [Notice("skipped_sound", "", 65, 90), *(Notice("missed_speech", "", t, t + 4) for t in (300, 7))]
    details = Transcript((), notices=(Notice("journal", "Progress can't be saved."), *kept))
    missed, skipped = (notice.message for notice in notices.warnings(details))
    assert "in 2 places, first at 0:07" in missed and "from 1:05 to 1:30" in skipped
    assert notices.lasting(details) == kept and not notices.warnings(details, edited=True)


def test_languages_come_from_a_notices_data_whatever_its_words():
    unwritten = [Notice("unwritten_speech", "", language=code) for code in ("ja", None, "zz", "ja", "th")]
    unsure, heard = Notice("language", "It sounds like Thai, but."), Notice("language", "", language="fr")
    assert notices.unwritten_languages([heard, *unwritten]) == ["ja", "th"]
    assert notices.heard_language([*unwritten, unsure]) is None
    assert notices.heard_language([unsure, heard]) == "fr"
    assert notices.warnings(Transcript((), notices=(*unwritten, heard))) == [heard]
