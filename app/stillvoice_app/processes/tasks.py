"""What the worker can be asked to do. NumPy must load late, once the pipes are private."""

import traceback

from stillvoice import Cancelled, FileError, ModelError, OptionError, StillvoiceError
from stillvoice.library import DamagedLibrary
from stillvoice_app.base.wording import describe_failure
from stillvoice_app.processes import messages
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.listening import caption, dictate
from stillvoice_app.processes.revising import find_speakers, name_speakers, remember_voice, retime
from stillvoice_app.processes.transcribing import transcribe
from stillvoice_app.processes.uploads import load_model, transcribe_upload
from stillvoice_models.base.progress import Monitor


def perform(task: messages.Task, caller: Caller) -> messages.Ending:
    try:
        match task:
            case messages.Transcribe():
                return transcribe(task, caller)
            case messages.FindSpeakers():
                return find_speakers(task, caller)
            case messages.NameSpeakers():
                return name_speakers(task, caller)
            case messages.RememberVoice():
                return remember_voice(task, caller)
            case messages.Retime():
                return retime(task, caller)
            case messages.Caption():
                return caption(task, caller)
            case messages.Dictate():
                return dictate(task, caller)
            case messages.LoadModel():
                return load_model(task, caller)
            case messages.TranscribeUpload():
                return transcribe_upload(task, caller)
            case messages.ListModels():
                from stillvoice_models.devices import cpu_speed
                from stillvoice_models.store import speaker_models
                from stillvoice_models.store.inventory import list_models

                return messages.ModelList(list_models(), cpu_speed.estimate(), speaker_models.entry())
            case messages.ChangeModel():
                return _change_model(task, Monitor(caller.report, caller.cancel))
            case messages.CompileModel(name, device, preset):
                from stillvoice.recognizers.accelerator.ahead import start_compiling

                return messages.Compiling(name, start_compiling(name, device, preset, Monitor()))
    except Cancelled:
        return messages.Stopped()
    except Exception as error:
        # A job's title already names its file, and the path would hide the cause.
        expected = error if isinstance(error, StillvoiceError) else None
        frames = [] if expected else traceback.format_tb(error.__traceback__)
        return messages.Failed(
            (expected and expected.brief) or describe_failure(error),
            blames_model=isinstance(error, ModelError),
            blames_file=isinstance(error, FileError),
            blames_options=isinstance(error, OptionError),
            library_damaged=isinstance(error, DamagedLibrary),
            trace=f"{type(error).__name__}\n{''.join(frames)}",
        )


def _change_model(task: messages.ChangeModel, monitor: Monitor) -> messages.Done:
    from stillvoice_models.store import managing

    match task.action:
        case "download":
            return messages.Done(managing.download(task.name, monitor))
        case "import":
            return messages.Done(managing.import_model(task.path, monitor=monitor))
        case "pack":
            managing.pack(task.name, task.path, monitor)
        case "remove":
            managing.remove(task.name)
    return messages.Done(task.name)
