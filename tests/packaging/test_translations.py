"""Every message is translated, and no text goes round the translations."""

import gettext
import re

import pytest
from babel.messages import Catalog

from stillvoice.locales import Locale, installed
from tests.support.paths import ROOT


def faults_in(script, source, name="app/stillvoice_app/gui/page.py"):
    return [fault for _, fault in script("messages").faults(source, name)]


@pytest.mark.thorough
def test_no_text_bypasses_translation(script):
    assert script("messages").all_faults() == []


@pytest.mark.thorough
def test_every_catalogue_is_up_to_date(script):
    """If this fails, run `python packaging/locales.py`, and translate what it lists."""
    locales = script("locales")
    source = locales.template()
    found = {
        path.name: list(locales.faults(locales.read(path), source)) for path in locales.FOLDER.glob("*.po")
    }
    assert found and not any(found.values()), found


@pytest.mark.parametrize(
    "source",
    [
        'button("Cancel", close)',
        'label(f"{count} left")',
        'tr("Open {title}", title="the transcript")',
        'tr(f"Open {title}")',
        'tr("Open {title}", name=title)',
        'tr("{count} places", count=n)',
        'tr("{share:.0%} sure", share=share)',
        'trn("At {time}", "In {count} places", n, time=time)',
        'tr("Open") + title',
    ],
)
def test_a_bypass_or_a_misuse_is_found(script, source):
    assert len(faults_in(script, source)) == 1


def test_a_sentence_of_the_library_is_found_too_but_not_one_of_the_command_line(script):
    source = 'raise FileError(f"{path} is empty; choose another file.")'
    assert faults_in(script, source, "pipeline/stillvoice/audio.py")
    assert faults_in(script, 'attempting("read the file")', "pipeline/stillvoice/audio.py")
    assert not faults_in(script, source, "app/stillvoice_app/cli/export.py")


def test_keys_logs_and_messages_pass(script):
    source = 'command(trn("One {a}", "{count} of {a}", n, a=a), "Ctrl+O"); log.error("It failed")'
    assert not faults_in(script, source)


def catalogue_of(*messages):
    made = Catalog("de", fuzzy=False)
    for english, translated, *flags in messages:
        made.add(english, translated, flags=flags)
    return made


@pytest.mark.parametrize(
    ("held", "fault"),
    [
        ([], "missing"),
        ([("Open {title}", "{title} öffnen"), ("Old", "Alt")], "no longer"),
        ([("Open {title}", "")], "not translated"),
        ([("Open {title}", "{title} öffnen", "fuzzy")], "not translated"),
        ([("Open {title}", "{Titel} öffnen")], "placeholders"),
        ([("Open {title}", "Öffnen")], "placeholders"),
    ],
)
def test_a_faulty_catalogue_is_found(script, held, fault):
    (found,) = script("locales").faults(catalogue_of(*held), catalogue_of(("Open {title}", "")))
    assert fault in found


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'msgid "Open"\nmsgstr "Datei\nladen"\n', r"Line 3 of .*de\.po"),
        ('msgid "Open"\nmsgstr "Öffnen"\n'.encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_catalogue_that_cant_be_read_is_named_with_its_fault(script, tmp_path, content, message):
    (tmp_path / "de.po").write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        script("locales").read(tmp_path / "de.po")


def test_no_question_has_two_buttons_that_read_alike():
    asking = re.compile(r'\bconfirm\(\s*[\w.()]+,(?:\s*#.*)?\s*tr\("([^"]+)"\)')
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "app").rglob("*.py"))
    verbs = {verb for source in sources for verb in asking.findall(source)}
    assert "Put it back" in verbs
    for locale in map(Locale, installed()):
        assert locale.tr("Cancel") not in map(locale.tr, verbs), locale.name


def test_a_message_with_wrong_placeholders_is_not_compiled(script, tmp_path):
    places = ("{count} place", "{count} places"), ("Eine Stelle", "{count} Stellen")
    script("locales").compile_catalogue(catalogue_of(("Open {title}", "{Titel}"), places), tmp_path / "de.mo")
    with (tmp_path / "de.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert compiled.gettext("Open {title}") == "Open {title}"
    assert compiled.ngettext("{count} place", "", 1) == "Eine Stelle"
