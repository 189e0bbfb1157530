"""Whisper tidies what people say, and with the hesitations it drops restarts and short replies.

After a line that is written as people speak, it keeps them all. The hesitations can then be taken out.
"""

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
