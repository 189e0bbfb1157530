"""Lines that set Whisper's style, since it goes on in the style of the text before."""

#: In conversation the decoder soon considers one of these tokens, and in read speech hardly ever.
SIGNS_OF_CONVERSATION = " um Um uh Uh Mm yeah Yeah Yep okay Okay"
#: After these, it keeps restarts and short replies. Only the English one was measured and is used unasked.
SPOKEN_LINES = {
    "en": " Um, so we we have, uh, the the s- Yeah. Okay.",
    "de": " Ähm, also wir wir haben, äh, das das s- Ja. Mhm.",
    "fr": " Euh, donc on on a, euh, le le s- Ouais. Hum.",
    "es": " Eh, pues tenemos, em, el el s- Sí. Ajá.",
    "it": " Ehm, allora abbiamo, eh, il il s- Sì. Mm.",
    "pt": " Hã, então a gente tem, ahn, o o s- Sim. Uhum.",
    "nl": " Ehm, dus we we hebben, eh, de de s- Ja. Hm.",
}
#: After these, lost punctuation comes back.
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
