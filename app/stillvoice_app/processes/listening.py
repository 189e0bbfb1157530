"""The tasks that are followed by a microphone's audio."""

import os
import threading
from typing import TYPE_CHECKING

from stillvoice import Live, OptionError
from stillvoice.options import AUTO_MODEL
from stillvoice_app.capture.pcm import samples_of
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Caption, Captioned, CaptionsReady, Dictate, Done, Transcribed

if TYPE_CHECKING:
    from stillvoice.recognizers.loading import Recognizers

#: At most one, by its device and threads: the models stay loaded for the next dictation.
_kept: dict[tuple[str, int | None], "Recognizers"] = {}


def caption(task: Caption, caller: Caller) -> Done:
    recipe = task.recipe
    live = Live(recipe.model, recipe.options, device=recipe.device, download=False, threads=task.threads)
    _start_feeding(live, caller)
    live.load()
    caller.send(CaptionsReady())
    for update in live:
        caller.send(Captioned(update))
    return Done()


def dictate(task: Dictate, caller: Caller) -> Transcribed:
    from stillvoice.live.dictation import Dictation
    from stillvoice.recognizers.loading import Recognizers

    if cold := (key := (task.device, task.threads)) not in _kept:
        while _kept:
            _kept.popitem()[1].close()
        _kept[key] = Recognizers(AUTO_MODEL, task.device, "static", False, task.threads)
    with Dictation(_kept[key], task.options, cold=cold) as dictation:
        _start_feeding(dictation, caller)
        for update in dictation:
            caller.send(Captioned(update))
        return Transcribed(dictation.result())


def _start_feeding(live: Live, caller: Caller) -> None:
    def feed() -> None:
        try:
            while pcm := caller.audio.get():
                live.feed(samples_of(pcm))
        except OptionError:
            return  # The stream has failed, and the task tells why.
        except Exception:
            os._exit(1)
        if caller.cancel.is_set():
            live.close()
        else:
            live.finish()

    threading.Thread(target=feed, daemon=True).start()
