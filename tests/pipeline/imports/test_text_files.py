import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.audio import SAMPLE
from stillvoice.errors import FileError, OptionError
from stillvoice.imports.text_files import read_text


def read(path, encoding=None):
    return read_text(path, encoding, 2**20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["Šimon\n田中\n", "一\n二", "Иван"])
def test_unicode_with_any_line_ends_needs_no_guess(saved, encoding, newline, text):
    file = saved(text.replace("\n", newline).encode(encoding))
    assert read(file) == read(file, encoding.removesuffix("-sig")) == (text, None)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_byte_order_mark(saved, encoding):
    assert read(saved("Šimon\r\n田中\r\n".encode(encoding))) == ("Šimon\n田中\n", None)


def test_the_whole_file_decides_its_encoding(saved):
    text = "plain words\n" * 30_000 + "Šimon"
    assert read(saved(text + "\x1a")) == (text, None)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Müller"),
        ("cp1252", "Søren\nJosé\nŠimon"),
        ("cp1252", "H²O"),
        ("cp1250", "Dvořák\nŠimon"),
        ("cp1250", "Łódź\nWałęsa"),
        ("cp1250", "Čapek"),
        ("cp1250", "Erdős"),
        ("cp1254", "Günaydın, bugün hava çok güzel değil mi?"),
        ("cp1257", "Jānis Bērziņš"),
        ("cp1251", "Иванов\nМосква"),
        ("cp1253", "Αθήνα\nΓιώργος"),
        ("cp1255", "שלום לכולם, היום אנחנו מדברים על מזג האוויר בירושלים ועל הנסיעה שלנו לים."),
        ("cp1256", "مرحبا بالعالم"),
        ("cp932", "今日は天気がいいですね。"),
        ("gbk", "今天天气很好，我们去公园散步。"),
        ("gbk", "北京"),
        ("gbk", "张伟\n王芳\n李娜"),
        ("cp950", "今天天氣很好，我們去公園散步。"),
        ("cp949", "서울\n김민수"),
    ],
)
def test_windows_code_pages_are_guessed(saved, encoding, text):
    found = read(saved(text.encode(encoding)))
    assert found.content == text and found.guessed_encoding


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1252", "£5 – “à côté”, ¿qué? São Paulo"), ("cp1251", "Київ")]
)
def test_a_guess_is_named_and_can_be_overruled(saved, encoding, text):
    file = saved(text.encode(encoding))
    guess = read(file)
    assert guess.content == file.read_text(guess.guessed_encoding)
    assert f"guessed as {guess.guessed_encoding}" in guess.notices[0].message
    assert read(file, encoding) == (text, None) and not read(file, encoding).notices


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "It’s 20 °C…"), ("utf-16-le", "Иван"), ("utf-16-be", "一\n二")],
)
def test_text_that_is_not_recognised_opens_with_its_encoding(saved, encoding, text):
    file = saved(text.encode(encoding))
    with pytest.raises(FileError, match="--encoding"):
        read(file)
    assert read(file, encoding) == (text, None)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("opening", ["BMW", "MZ:", "OTTO", "ID3", "8BPS", "GIF89a", "dex\n"])
def test_text_may_open_with_the_signature_of_a_binary_format(saved, encoding, opening):
    text = f"{opening} Grüße aus Köln"
    assert read(saved(text.encode(encoding))).content == text


@pytest.mark.parametrize("signature", [b"BM", b"MZ", b"OTTO", b"ID3"])
def test_a_binary_file_with_such_a_signature_is_refused(saved, signature):
    with pytest.raises(FileError, match="not look like text"):
        read(saved(signature + SAMPLE.read_bytes()[4:]))


def test_a_byte_pasted_into_utf8_is_located(saved):
    with pytest.raises(FileError, match=r"Line 2 of .* is not utf-8"):
        read(saved("Šimon, Dvořák, 田中\n".encode() + b"Jos\xe9"))


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0b", "undefined"])
def test_an_unknown_encoding_is_explained(saved, encoding):
    with pytest.raises(OptionError, match="Unknown encoding"):
        read(saved("text"), encoding)


@given(data=st.binary(max_size=40))
def test_any_bytes_give_writable_text_or_a_refusal(saved, data):
    try:
        text = read(saved(data)).content
    except FileError as error:
        assert "--encoding" in str(error) or "save it as text" in str(error)
    else:
        assert text.encode().decode() == text


@pytest.mark.parametrize("contents", [b"PK\x03\x04word", b"{\\rtf1 Hello}", b"%PDF-1.7"])
def test_documents_are_refused(saved, contents):
    with pytest.raises(FileError, match="save it as text"):
        read(saved(contents))


def test_missing_and_binary_files_are_explained(saved, tmp_path):
    for path, cause in (
        (tmp_path / "absent.txt", "no file"),
        (tmp_path, "is a folder"),
        (saved(bytes(range(256)) * 4), "not look like text"),
    ):
        with pytest.raises(FileError, match=cause):
            read(path)
