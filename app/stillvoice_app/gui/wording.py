"""Jobs, sizes and times in words."""

from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.options import AUTO_MODEL
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.jobs.job import Job, State

LANGUAGES_BY_NAME = sorted(LANGUAGES.items(), key=lambda item: item[1])
RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ps", "sd", "ur", "yi"})
#: For Open dialogs.
RECORDINGS_FILTER = f"Audio and video (*{' *'.join(sorted(MEDIA_SUFFIXES))});;All files (*)"
_PHASES = {
    "downloading": "Downloading the model",
    "preparing": "Preparing the model",
    "loading": "Loading the model",
    "compiling": "Compiling the model",
    "speakers": "Finding speakers",
}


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


def model_name(model: str) -> str:
    """Of a model that is chosen."""
    return "Automatic" if model == AUTO_MODEL else model


def made_with(model: str, device: str) -> str:
    """`model` may be a folder, or several names with + between them."""
    names = (name.replace("\\", "/").rstrip("/").rpartition("/")[2] for name in model.split("+"))
    return joined(" + ".join(names), device_name(device))


def sure_of(language: str, probability: float | None) -> str:
    return f"{language} ({probability:.0%} sure)" if language and probability is not None else language


def device_name(device: str) -> str:
    return device.upper().replace("+", " + ")


def phase(job: Job, *, has_model: bool = True) -> str:
    match job.state:
        case State.RUNNING if job.reported.phase == "compiling" and job.reported.device:
            return f"Compiling for the {device_name(job.reported.device)}"
        case State.RUNNING if job.reported.phase == "timing":
            return f"Timing the {device_name(job.reported.device)}"
        case State.RUNNING:
            return _PHASES.get(job.reported.phase, job.reported.phase.capitalize())
        case State.WAITING:
            return "Waiting" if has_model else "Waiting for a model"
        case State.PAUSED:
            return f"Paused at {job.overall:.0%}" if job.fraction else "Paused"
        case State.FAILED:
            return "Failed"
        case State.CANCELLED:
            return "Cancelled"


def time_left(job: Job, cpu_speed: float) -> str:
    if job.state != State.RUNNING or (seconds := job.seconds_left(cpu_speed)) is None:
        return ""
    return f"{span(max(5, 5 * round(seconds / 5)))} left"


def job_language(job: Job) -> str:
    return language_name(job.recipe.options.language or job.reported.status.language)


def bar_fraction(job: Job) -> float | None:
    """None while there is no telling."""
    is_starting = job.state == State.RUNNING and job.reported.phase != "transcribing" and not job.fraction
    return None if is_starting else job.overall
