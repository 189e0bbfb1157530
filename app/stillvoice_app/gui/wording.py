"""Jobs, sizes and times in words."""

from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.jobs.job import Job, State

LANGUAGES_BY_NAME = sorted(LANGUAGES.items(), key=lambda item: item[1])
#: For Open dialogs.
RECORDINGS_FILTER = f"Audio and video (*{' *'.join(sorted(MEDIA_SUFFIXES))});;All files (*)"


def joined(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def language_name(code: str | None) -> str:
    return LANGUAGES.get(code or "", code or "")


def written_language(code: str | None, translated_from: str | None) -> str:
    name = language_name(code)
    return f"{name}, translated from {language_name(translated_from)}" if translated_from else name


def span(seconds: float) -> str:
    if round(seconds) < 60:
        return f"{int(seconds)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"


def device_name(device: str) -> str:
    return device.upper().replace("+", " + ")


def phase(job: Job, *, has_model: bool = True) -> str:
    match job.state:
        case State.RUNNING if job.reported.phase == "compiling" and job.reported.device:
            return f"Compiling for the {device_name(job.reported.device)}"
        case State.RUNNING if job.reported.phase == "timing":
            return f"Timing the {device_name(job.reported.device)}"
        case State.RUNNING if job.reported.phase == "speakers":
            return "Finding speakers"
        case State.RUNNING:
            subject = "" if job.reported.phase in ("starting", "transcribing") else " the model"
            return job.reported.phase.capitalize() + subject
        case State.WAITING:
            return "Waiting" if has_model else "Waiting for a model"
        case State.PAUSED:
            return f"Paused at {job.fraction:.0%}" if job.fraction else "Paused"
        case State.FAILED:
            return "Failed"
        case State.CANCELLED:
            return "Cancelled"


def time_left(job: Job) -> str:
    seconds = job.reported.time_left.seconds
    if job.state != State.RUNNING or job.reported.phase == "speakers" or seconds is None:
        return ""
    return f"{span(max(5, 5 * round(seconds / 5)))} left"


def job_language(job: Job) -> str:
    return language_name(job.recipe.options.language or job.reported.status.language)


def bar_fraction(job: Job) -> float | None:
    """None while there is no telling."""
    before_the_text = job.reported.phase != "transcribing" and not job.fraction
    if job.state == State.RUNNING and (before_the_text or job.reported.phase == "speakers"):
        return job.reported.phase_fraction
    return job.fraction
