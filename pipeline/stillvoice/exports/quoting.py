"""Highlights as quotes, with who said them and when."""

from collections.abc import Sequence
from itertools import groupby

from stillvoice.exports.offsets import Offset, offset_seconds
from stillvoice.exports.wording import require_locale, speaker_in, with_commas
from stillvoice.locales import Locale
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Highlight, Segment, Transcript
from stillvoice.transcript.lone_speaker import without_lone_speaker


def quote(
    transcript: Transcript, highlight: Highlight, title: str = "", *, offset: Offset = 0, locale: str = "en"
) -> str:
    """“The words” (Ann, Title, 12:03). Where several speak, each turn has a line with its speaker.

    `locale` is as in a `DocumentStyle`.
    """
    require_locale(locale)
    language = Locale(locale)
    spoken = _turns(without_lone_speaker(transcript).segments, highlight) or [
        ("", one_line(highlight.text) or "…")
    ]
    turns = [(speaker_in(language, name), language.tr("“{words}”", words=text)) for name, text in spoken]
    time = short_timecode(max(0.0, highlight.start + offset_seconds(offset)))
    lone_name = turns[0][0] if len(turns) == 1 else ""
    source = with_commas(language, list(filter(None, (lone_name, one_line(title), time))))
    if len(turns) == 1:
        return f"{turns[0][1]} ({source})"
    return "".join(f"{name}: {text}\n" if name else f"{text}\n" for name, text in turns) + f"({source})"


def _turns(segments: Sequence[Segment], highlight: Highlight) -> list[tuple[str, str]]:
    # Late, since every start of the program imports this module.
    from stillvoice.editing.highlights import locate, text_of

    # Without a speaker, the channel or track tells people apart.
    runs = groupby(locate(segments, highlight), lambda word: word.segment.speaker or word.segment.feed)
    turns = [list(words) for _, words in runs]
    return [(one_line(words[0].segment.speaker or ""), text_of(words)) for words in turns]
