"""Jobs, sizes and times in words, in the window's language."""

from collections.abc import Iterable
from functools import cmp_to_key

from PySide6.QtCore import QCollator, QLocale

from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice.options import AUTO_MODEL
from stillvoice.text import languages
from stillvoice_app.base.locale import present, shown, tr, trc, trn
from stillvoice_app.jobs.job import Job, State

RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ps", "sd", "ur", "yi"})
_PHASES = {
    "downloading": tr("Downloading the model"),
    "preparing": tr("Preparing the model"),
    "loading": tr("Loading the model"),
    "compiling": tr("Compiling the model"),
    "transcribing": tr("Transcribing"),
    "speakers": tr("Finding speakers"),
}


def file_filter(name: str, suffixes: Iterable[str] = ("",)) -> str:
    """One kind of file for a file dialog. The patterns are kept out of the translations."""
    return f"{name} (*{' *'.join(suffixes)})"


ALL_FILES = file_filter(tr("All files"))
#: For Open dialogs.
RECORDINGS_FILTER = f"{file_filter(tr('Audio and video'), sorted(MEDIA_SUFFIXES))};;{ALL_FILES}"


def joined(*parts: str | None) -> str:
    return " · ".join(shown(part) for part in parts if part)


def language_name(code: str | None, *, alone: bool = False) -> str:
    """As it stands within a sentence, or `alone` in a list or label, where French too gives it a capital."""
    name = shown(languages.language_name(code or ""))
    return capitalized(name) if alone and code in languages.LANGUAGES else name


def capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def _languages_by_name() -> list[tuple[str, str]]:
    named = [(code, language_name(code, alone=True)) for code in languages.LANGUAGES]
    order = cmp_to_key(QCollator(QLocale(present().name)).compare)
    return sorted(named, key=lambda item: order(item[1]))


LANGUAGES_BY_NAME = _languages_by_name()


def written_language(code: str | None, translated_from: str | None) -> str:
    name = language_name(code, alone=True)
    if not translated_from:
        return name
    return tr("{language}, translated from {spoken}", language=name, spoken=language_name(translated_from))


def span(seconds: float) -> str:
    if round(seconds) < 60:
        return tr("{seconds} s", seconds=int(seconds))
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return tr("{hours} h {minutes} min", hours=hours, minutes=f"{minutes:02}")
    return tr("{minutes} min", minutes=minutes)


def decimal(number: float) -> str:
    """With no more decimals than it needs."""
    return QLocale(present().region).toString(float(number))


def percent(share: float) -> str:
    """From the catalogue, because the window opens with percentages and ICU is slow to load."""
    # Translators: a percentage. Space and place the sign as your language does.
    return tr("{rate}%", rate=round(100 * share))


def people(count: int) -> str:
    return trn("{count} person", "{count} people", count)


def model_name(model: str) -> str:
    """Of a model that is chosen."""
    return trc("model", "Automatic") if model == AUTO_MODEL else model


def made_with(model: str, device: str) -> str:
    """`model` may be a folder, or several names with + between them."""
    names = (name.replace("\\", "/").rstrip("/").rpartition("/")[2] for name in model.split("+"))
    return joined(" + ".join(names), device_name(device))


def sure_of(language: str, probability: float | None) -> str:
    if not language or probability is None:
        return language
    return tr("{language} ({percent} sure)", language=language, percent=percent(probability))


def device_name(device: str) -> str:
    return device.upper().replace("+", " + ")


def phase(job: Job, *, has_model: bool = True) -> str:
    match job.state:
        case State.RUNNING if job.reported.phase == "compiling" and job.reported.device:
            # Translators: the device is CPU, GPU or NPU.
            return tr("Compiling for the {device}", device=device_name(job.reported.device))
        case State.RUNNING if job.reported.phase == "timing":
            # Translators: the speed of the CPU, GPU or NPU is being measured.
            return tr("Timing the {device}", device=device_name(job.reported.device))
        case State.RUNNING:
            return _PHASES.get(job.reported.phase, tr("Starting"))
        case State.WAITING:
            return tr("Waiting") if has_model else tr("Waiting for a model")
        case State.PAUSED:
            return tr("Paused at {percent}", percent=percent(job.overall)) if job.fraction else tr("Paused")
        case State.FAILED:
            return tr("Failed")
        case State.CANCELLED:
            return tr("Cancelled")


def time_left(job: Job, cpu_speed: float) -> str:
    if job.state != State.RUNNING or (seconds := job.seconds_left(cpu_speed)) is None:
        return ""
    return tr("{time} left", time=span(max(5, 5 * round(seconds / 5))))


def job_language(job: Job, *, alone: bool = False) -> str:
    return language_name(job.recipe.options.language or job.reported.status.language, alone=alone)


def bar_fraction(job: Job) -> float | None:
    """None while there is no telling."""
    is_starting = job.state == State.RUNNING and job.reported.phase != "transcribing" and not job.fraction
    return None if is_starting else job.overall
