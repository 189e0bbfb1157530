import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.cues.cutting import cut_cues
from stillvoice.cues.style import SubtitleStyle
from stillvoice.editing.long_lines import pieces
from stillvoice.text.sentences import ends_sentence, has_final_mark
from stillvoice.transcript import Transcript, Word
from stillvoice.words.segments import segment_of, sentences, text_of


def spoken(text, pause=0.0):
    """A tilde is a space like any other."""
    texts = text.replace("~", " ").split()
    return [Word(f" {word}", n * (0.3 + pause), n * (0.3 + pause) + 0.3) for n, word in enumerate(texts)]


def split(text, language, pause=0.0):
    parts = sentences(spoken(text.replace("|", ""), pause), language)
    return " | ".join(text_of(part).strip() for part in parts)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Ask Dr. Ray or Sgt. Bell. | They climbed Mt. Kenya with T. S. Moore."),
        ("en", "Go. | OK. | All. | I was ill. | So was I. | Peter said no. | Take No. 5 instead."),
        ("en", "She joined the U.S. Navy. | He left the U.S. | Then came plan B. | It failed."),
        ("en", "We live on Elm St. | It is near St. Paul. | I was 20. | Mary has MS. | Tom knows."),
        ("en", 'He said "Stop." | "Why?" she asked. | Pens, ink, etc. | Bring them. | iPhones too.'),
        ("en", "It's Tom's. | Sam won't. | Come at 5 p.m. sharp. | Well... maybe."),
        ("de", "Am 9. November kam z. B. Post, z.B. Briefe bzw. Karten. | Das war 1989. | Anna weinte."),
        ("de", "Sie wohnt im 4. Bezirk, d. h. Wieden. | Ich komme am 3. | Dann reden wir."),
        ("fr", "M. Roux est là ? | Il dit : « Oui. » | Il y en a. | Paul voit Mme. Blanc."),
        ("es", "La Sra. Gil vive en EE. UU. desde mayo. | ¿Y tú?"),
        ("ru", "Это ул. Мира в г. Омске. | Это я. | Иван знает А. С. Попова."),
        ("tr", "Bu 2. Dünya Savaşı idi. | Evet."),
        ("ur", "وہ آیا۔ | کیوں؟ | پتا نہیں۔"),
        ("hy", "Նա եկավ։ | Ես գնացի: | Լավ։"),
        ("el", "Τι κάνεις; | Καλά."),
        ("ka", "ის მოვიდა. | მე წავედი."),
        ("ko", "네. | 알겠습니다."),
        ("hi", "डॉ. राव आए। | ठीक है।"),
        ("am", "መጣ። | ሄደ።"),
        (None, "Am 9. November kam Dr. Roth. | Take 5. | Take 6."),
    ],
)
def test_sentences_end_at_the_bars(language, text):
    assert split(text, language) == text


def test_a_pause_settles_only_what_is_doubtful():
    assert split("Take vitamin C. Doctors agree.", "en", 0.5) == "Take vitamin C. | Doctors agree."
    assert split("Er ist 30. Anna auch.", "de", 0.5) == "Er ist 30. | Anna auch."
    whole = "Am 9. Mai sah Dr. Roth z. B. Berlin."
    assert split(whole, "de", 0.5) == whole


@pytest.mark.parametrize("lines", [1, 2])
@pytest.mark.parametrize("width", [18, 20, 27, 42])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Seit dem 12.~März fehlen uns z.~B. Lehrer, wie schon im 18.~Jahrhundert bei Prof.~Weiß."),
        ("en", "We drove from Ft.~Worth to Mt.~Vernon with Mrs.~Oduya and K.~L.~Marsh in bus No.~12 today."),
        ("fr", "La ville compte près de 1~300~000 habitants et M.~Roux paie 45~000~€ pour 12~km de route."),
    ],
)
def test_no_cue_or_line_ends_inside_a_unit(language, text, width, lines):
    for lead in range(6):
        transcript = Transcript((segment_of(spoken("ha " * lead + text)),), language=language, duration=60)
        cues = cut_cues(transcript, SubtitleStyle(line_width=width, max_lines=lines))
        shown = "\n".join(line for cue in cues for line in cue.lines)
        assert all(unit.replace("~", " ") in shown for unit in text.split() if "~" in unit), shown


@pytest.mark.parametrize("sentence", ["Then we all met Dr. Ray there.", "وہ کل یہاں آیا تھا۔"])
def test_a_long_line_is_divided_between_sentences(sentence):
    parts = pieces(" ".join([sentence] * 90))
    assert len(parts) > 1
    assert all(part.endswith(sentence) for part in parts)


@given(st.text("aZ3. ?»'-", max_size=12) | st.text(), st.text(), st.sampled_from([None, "en", "de", "xx"]))
def test_an_end_needs_a_mark_and_no_pause_undoes_it(text, following, language):
    if ends_sentence(text, following, language):
        assert has_final_mark(text, language)
        assert ends_sentence(text, following, language, 1.0)
