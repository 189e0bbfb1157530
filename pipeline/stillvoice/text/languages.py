"""Whisper's languages."""

import difflib

from stillvoice.errors import OptionError
from stillvoice_models.base.phrases import Phrase, phrase

#: In the order of their tokens. Only the v3 vocabulary has the last.
LANGUAGES = {
    "en": "English", "zh": "Chinese", "de": "German", "es": "Spanish", "ru": "Russian",
    "ko": "Korean", "fr": "French", "ja": "Japanese", "pt": "Portuguese", "tr": "Turkish",
    "pl": "Polish", "ca": "Catalan", "nl": "Dutch", "ar": "Arabic", "sv": "Swedish",
    "it": "Italian", "id": "Indonesian", "hi": "Hindi", "fi": "Finnish", "vi": "Vietnamese",
    "he": "Hebrew", "uk": "Ukrainian", "el": "Greek", "ms": "Malay", "cs": "Czech",
    "ro": "Romanian", "da": "Danish", "hu": "Hungarian", "ta": "Tamil", "no": "Norwegian",
    "th": "Thai", "ur": "Urdu", "hr": "Croatian", "bg": "Bulgarian", "lt": "Lithuanian",
    "la": "Latin", "mi": "Maori", "ml": "Malayalam", "cy": "Welsh", "sk": "Slovak",
    "te": "Telugu", "fa": "Persian", "lv": "Latvian", "bn": "Bengali", "sr": "Serbian",
    "az": "Azerbaijani", "sl": "Slovenian", "kn": "Kannada", "et": "Estonian", "mk": "Macedonian",
    "br": "Breton", "eu": "Basque", "is": "Icelandic", "hy": "Armenian", "ne": "Nepali",
    "mn": "Mongolian", "bs": "Bosnian", "kk": "Kazakh", "sq": "Albanian", "sw": "Swahili",
    "gl": "Galician", "mr": "Marathi", "pa": "Punjabi", "si": "Sinhala", "km": "Khmer",
    "sn": "Shona", "yo": "Yoruba", "so": "Somali", "af": "Afrikaans", "oc": "Occitan",
    "ka": "Georgian", "be": "Belarusian", "tg": "Tajik", "sd": "Sindhi", "gu": "Gujarati",
    "am": "Amharic", "yi": "Yiddish", "lo": "Lao", "uz": "Uzbek", "fo": "Faroese",
    "ht": "Haitian Creole", "ps": "Pashto", "tk": "Turkmen", "nn": "Nynorsk", "mt": "Maltese",
    "sa": "Sanskrit", "lb": "Luxembourgish", "my": "Burmese", "bo": "Tibetan", "tl": "Tagalog",
    "mg": "Malagasy", "as": "Assamese", "tt": "Tatar", "haw": "Hawaiian", "ln": "Lingala",
    "ha": "Hausa", "ba": "Bashkir", "jw": "Javanese", "su": "Sundanese", "yue": "Cantonese",
}  # fmt: skip


_ALIASES = {
    "nb": "no", "jv": "jw", "iw": "he", "fil": "tl", "farsi": "fa",
    # The other names that openai-whisper takes.
    "castilian": "es", "flemish": "nl", "haitian": "ht", "letzeburgesch": "lb", "mandarin": "zh",
    "moldavian": "ro", "moldovan": "ro", "myanmar": "my", "panjabi": "pa", "pushto": "ps",
    "sinhalese": "si", "valencian": "ca",
}  # fmt: skip
_BY_NAME = {name.lower(): code for code, name in LANGUAGES.items()} | _ALIASES
#: Where Unicode's locale data has another code than Whisper.
_UNICODE_CODES = {"jw": "jv"}


def language_name(code: str) -> str:
    """A phrase, so that it is shown in the reader's language. An unknown code stands for itself."""
    if code not in LANGUAGES:
        return code
    return Phrase(LANGUAGES[code], f"language:{_UNICODE_CODES.get(code, code)}")


def language_code(text: str) -> str:
    """Whisper's code for a code, a locale such as pt-BR, or an English name."""
    typed = text.strip().lower()
    for candidate in (typed, typed.replace("_", "-").split("-")[0]):
        if candidate in LANGUAGES:
            return candidate
        if candidate in _BY_NAME:
            return _BY_NAME[candidate]
    given = repr(text[:40])
    if close := difflib.get_close_matches(typed[:40], _BY_NAME, n=1):
        code = _BY_NAME[close[0]]
        raise OptionError(
            phrase(
                "Unknown language {value}; use auto or a code such as {code} ({language}).",
                value=given,
                code=code,
                language=language_name(code),
            )
        )
    raise OptionError(
        phrase("Unknown language {value}; use auto or a code such as en, de or zh.", value=given)
    )
