from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import regex

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import Cancelled
from stillvoice.recognizers.parakeet.pace import HURRIED, NATURAL
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.parakeet.vocabulary import without_unknowns
from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store.opening import open_model
from tests.support.clips import clip_keywords, clip_samples, clip_text, plain_words
from tests.support.random_parakeet import PIECES, parakeet_tensors, write_parakeet
from tests.support.windows_of_speech import window_of

SYLLABLES = (
    "Al Bren Cor Dun El Far Gil Hol Is Jen Kes Lam Mor Nor Or Pro Ros Sho The Yes",
    "a e i o ing er an el wood ham",
    "ton by ley son ford well ski mann ette ridge",
)
#: 2,000 names that nobody says.
OTHER_NAMES = ["".join(parts) for parts in product(*map(str.split, SYLLABLES))]


def reader_of(model):
    return Reader(Network(Compiler(REFERENCE_CPU), model, int8=False))


def text(words):
    return "".join(word.word for word in words)


def assert_in_order(words, window):
    edges = [0, *(edge for word in words for edge in (word.start, word.end)), window.seconds + 1e-9]
    assert all(a <= b for a, b in pairwise(edges))
    assert all(word.start < word.end and 0 <= word.probability <= 1 for word in words)


@pytest.fixture(scope="module")
def reader(home_with_tiny, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("home")))
        return reader_of(open_model(write_parakeet(tmp_path_factory.mktemp("bird"))))


@pytest.fixture(scope="module")
def real_reader(parakeet_model):
    return reader_of(parakeet_model)


@pytest.mark.parametrize("length", [0, 1, 319, 320, 1281, 40_000])
@pytest.mark.parametrize("gain", [0, 1])
@pytest.mark.parametrize("pace", [NATURAL, HURRIED])
def test_any_length_and_digital_silence_give_words_in_order(reader, length, gain, pace):
    reader = Reader(reader.network, pace)
    window = window_of(gain * clip_samples("sample")[8000 : 8000 + length])
    assert_in_order(reader.words(window, reader.encode(window)), window)


@pytest.mark.parametrize(("language", "script"), [("de", "Latin"), ("uk", "Cyrillic"), ("el", "Greek")])
def test_a_language_keeps_the_text_in_its_script(reader, language, script):
    window = window_of(clip_samples("sample"))
    encoded, foreign = reader.encode(window), regex.compile(rf"(?!\p{{{script}}})\p{{L}}")
    assert foreign.search(text(reader.words(window, encoded)))
    words = reader.words(window, encoded, language)
    assert words and not foreign.search(text(words))


def test_a_model_that_never_moves_on_is_moved_on(tmp_path):
    tensors = parakeet_tensors()
    tensors["joint.head.bias"][[PIECES.index("▁a"), len(PIECES) + 1]] += 100
    reader, window = (
        reader_of(open_model(write_parakeet(tmp_path / "m", tensors))),
        window_of(np.ones(8000, "f")),
    )
    encoded = reader.encode(window)
    words = reader.words(window, encoded)
    assert len(encoded) < len(words) < 20 * len(encoded)
    assert_in_order(words, window)


def test_encoding_and_searching_can_be_cancelled_and_leave_no_trace(reader):
    def cancel_soon():
        if next(checks) == 2:
            raise Cancelled

    window = window_of(clip_samples("sample"))
    encoded = reader.encode(window)
    tokens = reader.tokens(encoded)
    for work in (
        lambda: reader.encode(window, cancel_soon),
        lambda: reader.tokens(encoded, check=cancel_soon),
    ):
        checks = iter(range(10**6))
        with pytest.raises(Cancelled):
            work()
    assert reader.tokens(reader.encode(window)) == tokens


def test_terms_that_the_model_cannot_spell_change_nothing(reader):
    encoded = reader.encode(window_of(clip_samples("sample")))
    assert reader.tokens(encoded, glossary=["", " ", "東京", "C++", "ßß", "?", "a" * 500]) == reader.tokens(
        encoded
    )


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (" вс|?| ещ|?| ид|?|т", " всё ещё идёт"),
        (" |?|лка|.| |?|ж| и| |?|ж", " Ёлка. Ёж и ёж"),
        (" в| |?|Москве|?| ещ|?", " в Москве ещё"),
        (" ο| κόσμο|?|.", " ο κόσμος."),
        (" said| |?|yes|?|.", " said yes."),
        (" да| |?| нет", " да нет"),
    ],
)
def test_an_unknown_token_becomes_the_missing_letter_or_nothing(pieces, expected):
    assert "".join(without_unknowns(pieces.replace("?", "\ufffd").split("|"))) == expected


@pytest.mark.thorough
@pytest.mark.parametrize("pace", [NATURAL, HURRIED])
def test_words_lie_on_their_sound_and_a_pause_stays_empty(real_reader, pace):
    first, second = clip_samples("check_a"), clip_samples("check_b")
    window = window_of(np.concatenate([first, np.zeros(SAMPLE_RATE, "f"), second]))
    gap, reader = len(first) / SAMPLE_RATE, Reader(real_reader.network, pace)
    window = replace(window, speech=((0, gap), (gap + 1, window.seconds)))
    words = reader.words(window, reader.encode(window), "en")
    assert plain_words(text(words)) == plain_words(f"{clip_text('check_a')} {clip_text('check_b')}")
    assert_in_order(words, window)
    loud, pause = np.flatnonzero(np.abs(window.samples) > 0.02) / SAMPLE_RATE, gap + 0.5
    count = len(clip_text("check_a").split())
    edges = [words[0].start, words[count - 1].end, words[count].start, words[-1].end]
    expected = [loud[0], loud[loud < pause][-1], loud[loud > pause][0], loud[-1]]
    np.testing.assert_allclose(edges, expected, atol=0.15)


@pytest.mark.thorough
def test_a_long_glossary_mends_its_names_and_no_other_word(real_reader):
    window, names = window_of(clip_samples("names")), clip_keywords("names")
    encoded = real_reader.encode(window)
    plain = text(real_reader.words(window, encoded))
    boosted = text(real_reader.words(window, encoded, "en", [*OTHER_NAMES, *names]))
    assert sum(name in boosted for name in names) >= 4 > sum(name in plain for name in names)
    assert len(plain_words(boosted)) == len(plain_words(clip_text("names")))
    assert text(real_reader.words(window, encoded, "en", OTHER_NAMES)) == plain
    assert text(real_reader.words(window, encoded, "en", ["Projector", "Weekly", "Will"])) == plain
    assert " Quiḷlbrook " in text(real_reader.words(window, encoded, "en", ["Quiḷlbrook"]))
