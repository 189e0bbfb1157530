"""How a transcript is laid out as a document."""

from dataclasses import dataclass

from stillvoice.errors import OptionError
from stillvoice.exports.wording import require_locale
from stillvoice.options import require_choice

#: These set their own times.
ANALYSIS_LAYOUTS = ("nvivo", "maxqda", "atlasti")
LAYOUTS = ("plain", "report", *ANALYSIS_LAYOUTS)
TIMES = ("off", "turns", "paragraphs")
PAPERS = ("a4", "letter")
MAX_INTERVAL = 3600


@dataclass(frozen=True, kw_only=True)
class DocumentStyle:
    """For txt, md and docx."""

    #: "report" gives Word a title block and page numbers. Analysis programs' layouts are for txt and docx.
    layout: str = "plain"
    #: One of TIMES, or the seconds from one time to the next. None is "off" in txt, else "paragraphs".
    times: str | int | None = None
    line_numbers: bool = False
    #: None is that of the computer's region.
    paper: str | None = None
    #: Whether Markdown and Word show the highlights and their notes.
    highlights: bool = True
    #: The title block's heading; by default the recording's name.
    title: str = ""
    #: The recording's path. The title block shows only its name.
    recording: str = ""
    #: As it is to be written; by default the day of the recording's file.
    date: str = ""
    #: The language of headings, dates and numbered speakers: one of `stillvoice.locales.installed()`.
    locale: str = "en"

    def __post_init__(self) -> None:
        require_choice("layout", self.layout, LAYOUTS)
        if self.paper is not None:
            require_choice("paper size", self.paper, PAPERS)
        require_locale(self.locale)
        if self.times is None:
            return
        if self.times not in TIMES and not (type(self.times) is int and 1 <= self.times <= MAX_INTERVAL):
            raise OptionError(  # untranslated
                f"Times can't be {self.times!r}; choose {', '.join(TIMES)}, "
                f"or a whole number of seconds from 1 to {MAX_INTERVAL}."
            )
        if self.layout in ANALYSIS_LAYOUTS:
            raise OptionError(  # untranslated
                f"The {self.layout} layout sets its own times; leave the choice of times out."
            )
