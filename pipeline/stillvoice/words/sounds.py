"""Four broad kinds of speech sound, as Latin, Cyrillic and Greek letters spell them and as they are heard."""

import unicodedata
from enum import Enum

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speech.window import Window
from stillvoice.words.quiet import TICK
from stillvoice_models.base.arrays import Floats


class Sound(Enum):
    VOWEL = "aeiouyæøœаеиоуыэюяієαεηιουω"
    SIBILANT = "szxßсзшжщцчσςζξψ"
    #: Stops and faint fricatives, at which the voice dips.
    OBSTRUENT = "ptkbdgcqfvhпткбдгґфвхπτκβδγφθχ"
    #: Nasals and liquids. Digits and any other letters count as these, which lie between the others.
    SONORANT = ""


_VOICE_BAND = slice(round(400 * TICK), round(3000 * TICK))
_HISS_BAND = slice(round(3500 * TICK), None)
#: A vowel is within this many decibels of the loudest voice that is this many ticks away or nearer.
_VOWEL_DECIBELS = 12
_NEAR_TICKS = 12
#: The score of an obstruent or a sonorant at best. They are less distinct than the other two.
_INDISTINCT = 0.8


def sound_of(letter: str) -> Sound:
    plain = unicodedata.normalize("NFD", letter.lower())[0]
    return next((sound for sound in Sound if plain in sound.value), Sound.SONORANT)


def resemblances(window: Window, ticks: int) -> dict[Sound, Floats]:
    """From 0 to 1 for each tick."""
    samples = np.resize(window.samples, (ticks, round(TICK * SAMPLE_RATE)))
    power = np.abs(np.fft.rfft(samples * np.hanning(samples.shape[1]))) ** 2
    voice, hiss = (10 * np.log10(power[:, band].sum(1) + 1e-10) for band in (_VOICE_BAND, _HISS_BAND))
    near = np.lib.stride_tricks.sliding_window_view(np.pad(voice, _NEAR_TICKS, "edge"), 2 * _NEAR_TICKS + 1)
    voiced = 0.5 + 0.5 * np.tanh((voice - near.max(1) + _VOWEL_DECIBELS) / 4)
    hissing = 0.5 + 0.5 * np.tanh((hiss - voice) / 6)
    return {
        Sound.VOWEL: voiced * (1 - hissing),
        # A telephone cuts off the hiss, and leaves only the dip.
        Sound.SIBILANT: np.maximum(hissing, (1 - voiced) / 2),
        Sound.OBSTRUENT: _INDISTINCT * (1 - voiced),
        Sound.SONORANT: _INDISTINCT * (1 - hissing),
    }
