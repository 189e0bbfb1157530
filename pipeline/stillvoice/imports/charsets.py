"""Finding the encoding of a text file.

Statistical detectors need a page of text, and a glossary may be three names. So Unicode and the Latin
code pages are told apart here, by which reading spells words that some language could have.
"""

import codecs
import locale
import re
import unicodedata

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 2**16
_CONTROL_BYTE = re.compile(b"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_BYTES = re.compile(b"[\x80-\xff]{3}|(?:[\x81-\x9f][\x40-\xfc]){3}")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WORD = re.compile("[^\x00-\x40\x5b-\x60\x7b-\x7f\xa0«»–—‘’“”„…•·´]+")
_HAN = re.compile("[\u4e00-\u9fff\uf900-\ufaff]")
_SIGNS = "€£¥¢§©®™°±×÷²³¼½¾µºª¿¡‰"

#: The letters beyond ASCII of the languages that each code page serves.
_ALPHABETS = {
    "cp1252": (
        "àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòùçíïóú", "æøåéó", "åäöéšž",
        "áðéíóúýþæö",
    ),
    "cp1250": ("áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţ", "äöüß"),
    "cp1254": ("çğıİöşüâîû",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
}  # fmt: skip
_OTHER_CODE_PAGES = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950")


def decode(data: bytes) -> str | None:
    """The text, or None if the bytes are not text."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="ignore")
    data = data.removeprefix(codecs.BOM_UTF8)
    if _CONTROL_BYTE.search(data, 0, _SAMPLE_BYTES):
        return _unmarked_utf16(data)
    data = data.rstrip(b"\x1a")  # The end-of-file mark that `copy` appends.
    text = _utf8(data)
    return _code_page(data) if text is None else text


def _unmarked_utf16(data: bytes) -> str | None:
    readings = []
    for encoding in ("utf-16-le", "utf-16-be"):
        text = _strictly(data, encoding) or ""
        sample = set(text[:_SAMPLE_BYTES]) - set("\t\n\r\x0b\x0c")
        if text and not any(unicodedata.category(character) in ("Cc", "Cn", "Co") for character in sample):
            readings.append(text)
    return max(readings, key=_orderliness, default=None)


def _orderliness(text: str) -> tuple[int, int]:
    """Swapping the bytes destroys the blanks, and scatters an alphabet over many blocks."""
    return text.count("\n") + text.count(" "), -len({ord(character) >> 8 for character in set(text)})


def _utf8(data: bytes) -> str | None:
    """Also UTF-8 into which a few characters were pasted from a Western code page."""
    text = data.decode(errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if strays * 4 > len(text) - len(text.encode("ascii", errors="ignore")):
        return None
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "ignore"), text)


def _code_page(data: bytes) -> str | None:
    system = codecs.lookup(locale.getencoding()).name.replace("gbk", "gb18030")
    usual = system if system in _ALPHABETS else "cp1252"
    # Lines of plain ASCII, such as a subtitle's times, say nothing about the code page.
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    oddities = {page: _oddity(sample.decode(page, "replace"), page, page == usual) for page in _ALPHABETS}
    latin = min(oddities, key=lambda page: (oddities[page], page != usual))
    beyond_ascii = max(1, sum(byte > 127 for byte in sample))
    oddness = oddities[latin] / beyond_ascii
    if system in _OTHER_CODE_PAGES:
        doubtful = oddness > 0
    else:
        # Accents come in ones and twos; other scripts fill whole words.
        doubtful = oddness > 0.75 and _HIGH_BYTES.search(sample) is not None
    if doubtful and (text := _other_script(data, sample, system)):
        return text
    # Better refused than misread.
    return None if doubtful and oddness > 2 else _strictly(data, latin)


def _oddity(text: str, page: str, is_usual: bool) -> float:
    """Mostly, how many letters fit no language's alphabet along with the rest of their word."""
    alphabets = [set(letters + letters.upper()) for letters in _ALPHABETS[page]]
    oddity, seen = 0, set[str]()
    for word in _WORD.findall(text):
        bare = word.strip(_SIGNS)
        # A sign may stand beside a word, but these are what Polish letters turn into.
        if (len(bare) > 1 and word[0] in "£¥³¹") or len(word) - len(bare) > 2:
            bare = word
        if accented := [character for character in bare if not character.isascii()]:
            seen.update(accented)
            if len(accented) == len(bare) > 2:
                oddity += 3 * len(accented)
            else:
                oddity += 3 * min(
                    sum(letter not in alphabet for letter in accented) for alphabet in alphabets
                )
    # A list of names mixes languages, so the whole text counts for less, and little against the usual page.
    strangers = min(len(seen - alphabet) for alphabet in alphabets)
    return oddity + (max(0, strangers - 1) if is_usual else strangers) / 2


def _other_script(data: bytes, sample: bytes, system: str) -> str | None:
    from charset_normalizer import from_bytes

    whole_lines = sample if len(sample) < _SAMPLE_BYTES else sample.rpartition(b"\n")[0] or data
    matches = from_bytes(whole_lines, cp_isolation=list(_OTHER_CODE_PAGES), preemptive_behaviour=False)
    pages = [page for match in matches for page in match.could_be_from_charset]
    # Nearly any bytes pass for Korean, but then as a jumble of Hangul and Han that nobody writes.
    pages.sort(key=lambda page: page == "cp949" and _HAN.search(sample.decode(page, "ignore")) is not None)
    # A short file fits several; its author most likely saved it on this computer.
    if system in _OTHER_CODE_PAGES and (system in pages or not pages or len(sample) < 200):
        pages.insert(0, system)
    return next(filter(None, (_strictly(data, page) for page in pages)), None)


def _strictly(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None
