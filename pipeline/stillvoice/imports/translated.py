"""The words of our own documents that are read again, in whichever language they were written."""

import re

from stillvoice.locales import Locale, installed


def nvivo_columns(locale: Locale) -> dict[str, str]:
    """Each column's heading, by its name in our other tables."""
    return {
        # Translators: a column's heading, as in NVivo.
        "start": locale.tr("Timespan"),
        "speaker": locale.tr("Speaker"),
        # Translators: the heading of the column with what is said, as in NVivo.
        "text": locale.tr("Content"),
    }


class DocumentWords:
    def __init__(self) -> None:
        locales = list(map(Locale, installed()))
        #: The columns' names, by their headings in small letters.
        self.columns = {
            heading.lower(): name for locale in locales for name, heading in nvivo_columns(locale).items()
        }
        labels = (" ".join(locale.tr("Speaker {number}", number="NUMBER").split()) for locale in locales)
        self._numbered = [re.compile(re.escape(label).replace("NUMBER", "([0-9]+)")) for label in labels]

    def speaker(self, name: str) -> str:
        """As it is stored: "Speaker 2" for "Sprecher 2"."""
        spaced = " ".join(name.split())
        numbers = (found[1] for pattern in self._numbered if (found := pattern.fullmatch(spaced)))
        return next((f"Speaker {number}" for number in numbers), name)

    def labelled(self, line: str) -> str:
        """With the speaker before its colon as it is stored."""
        name, colon, said = line.partition(":")
        return f"{self.speaker(name)}:{said}" if colon else line
