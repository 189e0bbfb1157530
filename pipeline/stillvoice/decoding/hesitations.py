"""Whisper tidies what people say, and with the hesitations it drops restarts and short replies.

After a line that is written as people speak, it keeps them all. The hesitations can then be taken out.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from stillvoice.text.sentences import has_final_mark
from stillvoice.transcript import Word

#: In conversation the decoder soon considers one of these tokens, and in read speech hardly ever.
SIGNS_OF_CONVERSATION = " um Um uh Uh Mm yeah Yeah Yep okay Okay"
#: Only the English line was measured, so only it is used unasked.
SPOKEN_LINES = {
    "en": " Um, so we we have, uh, the the s- Yeah. Okay.",
    "de": " Ähm, also wir wir haben, äh, das das s- Ja. Mhm.",
    "fr": " Euh, donc on on a, euh, le le s- Ouais. Hum.",
    "es": " Eh, pues tenemos, em, el el s- Sí. Ajá.",
    "it": " Ehm, allora abbiamo, eh, il il s- Sì. Mm.",
    "pt": " Hã, então a gente tem, ahn, o o s- Sim. Uhum.",
    "nl": " Ehm, dus we we hebben, eh, de de s- Ja. Hm.",
}

_HESITATION = re.compile(r"\s*(?:[Uu]+[hm]+|[Ee]rm?|[A-Za-z]+-+)(?P<marks>[,.?!…]*)")
#: The comma after these is their own. After other words it only set the hesitation off.
_OPENERS = (" well,", " yeah,", " yes,", " no,", " okay,", " right,", " oh,", " anyway,", " mean,", " know,")


def without_hesitations(words: Sequence[Word]) -> list[Word]:
    """English without "um", "uh" and words that break off, with its capitals and full stops mended."""
    kept: list[Word] = []
    lost_capital = False
    for word, following in zip(words, [*(word.word.strip() for word in words[1:]), ""], strict=False):
        hesitation = _HESITATION.fullmatch(word.word)
        # The first of "pre- and post-war" is whole.
        if not hesitation or ("-" in word.word and following in ("and", "or", "to")):
            text = word.word.lstrip()
            kept.append(replace(word, word=f" {text[:1].upper()}{text[1:]}") if lost_capital else word)
            lost_capital = False
        elif not kept or has_final_mark(kept[-1].word):
            lost_capital = lost_capital or word.word.strip()[0].isupper()
        elif hesitation["marks"] in (".", "?", "!"):
            kept[-1] = replace(kept[-1], word=kept[-1].word.rstrip(",") + hesitation["marks"])
        elif hesitation["marks"] == "," and kept[-1].word.lower() not in _OPENERS:
            kept[-1] = replace(kept[-1], word=kept[-1].word.rstrip(","))
    return kept
