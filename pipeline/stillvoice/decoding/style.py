"""Keeps the writing uniform: punctuated, and Chinese in one script."""

from collections.abc import Sequence
from dataclasses import replace

from stillvoice.text import chinese
from stillvoice.transcript import Word

#: Whisper goes on in the style of the text before, so a punctuated line brings punctuation back.
PUNCTUATED_LINES = {
    "en": " Well, yes. Let's go on.",
    "de": " Nun, ja. Machen wir weiter.",
    "fr": " Bon, oui. On continue.",
    "es": " Bueno, sí. Sigamos.",
    "it": " Bene, sì. Andiamo avanti.",
    "pt": " Bem, sim. Vamos continuar.",
    "nl": " Nou, ja. We gaan verder.",
    "sv": " Ja, visst. Vi fortsätter.",
    "da": " Ja, godt. Vi fortsætter.",
    "no": " Ja, greit. Vi fortsetter.",
    "pl": " No, tak. Idziemy dalej.",
    "tr": " Peki, evet. Devam edelim.",
    "ru": " Ну, да. Продолжим.",
    "uk": " Ну, так. Продовжимо.",
    "zh": "好，是的。我们继续。",
    "ja": "はい、そうです。続けます。",
}
_MARKS = set(".,?!;。，、？！")
_UNPUNCTUATED_BYTES = 150


def lost_punctuation(text: str) -> bool:
    """A long text with no marks inside it, or all in one case."""
    text = text.strip()
    if len(text.encode()) < _UNPUNCTUATED_BYTES:
        return False
    one_case = (text.islower() and "." in text[:-1]) or (text.isupper() and text.isascii())
    return one_case or not _MARKS & set(text[:-1])


def in_chinese_script(words: Sequence[Word], script: str) -> list[Word]:
    """Converted as a whole, since the right character can depend on its neighbours."""
    text = "".join(word.word for word in words)
    converted = _converted(text, script)
    if len(converted) != len(text):
        return [replace(word, word=_converted(word.word, script)) for word in words]
    characters = iter(converted)
    return [replace(word, word="".join(next(characters) for _ in word.word)) for word in words]


def _converted(text: str, script: str) -> str:
    return chinese.converted(text, "s2tw" if script == "traditional" else "t2s")
