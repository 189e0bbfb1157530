"""What the worker can be asked to do. NumPy must load late, once the pipes are private."""

import os
import threading
import traceback

from stillvoice import Cancelled, FileError, Live, ModelError, OptionError, StillvoiceError
from stillvoice.library import DamagedLibrary
from stillvoice_app.base.wording import describe_failure
from stillvoice_app.capture.pcm import samples_of
from stillvoice_app.processes import messages
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.revising import find_speakers, retime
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
            case messages.Retime():
                return retime(task, caller)
            case messages.Caption():
                return _caption(task, caller)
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
            (expected and expected.brief) or describe_failure(error, "try again"),
            blames_model=isinstance(error, ModelError),
            blames_file=isinstance(error, FileError),
            blames_options=isinstance(error, OptionError),
            library_damaged=isinstance(error, DamagedLibrary),
            trace=f"{type(error).__name__}\n{''.join(frames)}",
        )


def _caption(task: messages.Caption, caller: Caller) -> messages.Done:
    recipe = task.recipe
    live = Live(recipe.model, recipe.options, device=recipe.device, download=False, threads=task.threads)

    def feed() -> None:
        try:
            while pcm := caller.audio.get():
                live.feed(samples_of(pcm))
        except Exception:
            os._exit(1)
        live.finish()

    threading.Thread(target=feed, daemon=True).start()
    live.load()
    caller.send(messages.CaptionsReady())
    for update in live:
        caller.send(messages.Captioned(update))
    return messages.Done()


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
