"""Putting imported subtitles back in time with their recording."""

from functools import partial

from stillvoice.library.filing import entry_for
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.entry_progress import report_progress
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_app.processes.messages import Ending, Failed, Retime, Retimed, Stopped
from stillvoice_models.base.phrases import sentences


class Retiming:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        parts.area.pane_made.connect(lambda pane: pane.stage.commands.retiming_wanted.connect(self._start))
        report_progress(parts.retimer, parts.messages, tr("Retiming the subtitles"))
        parts.retimer.ended.connect(self._on_end)
        parts.library_panel.deleting.connect(parts.retimer.cancel_for)

    def _start(self) -> None:
        parts, pane = self._parts, self._parts.area.pane
        if not (document := pane.current.document):
            return
        player, recipe = pane.transport.player, parts.preferences.now.recipe()
        if parts.retimer.task:
            parts.messages.tell(
                tr("“{title}” is being retimed; wait, or cancel that.", title=parts.retimer.title),
                (tr("Cancel that"), parts.retimer.worker.cancel),
            )
        elif not player.media:
            pane.tell(tr("The recording is missing; relink it first."))
        else:
            recipe = recipe.with_options(speakers="off", translate=False, prompt="")
            recipe = recipe.hearing_as(document.details)
            if player.track and recipe.options.speakers != "tracks":
                recipe = recipe.with_options(track=player.track + 1)
            task = Retime(document.entry.id, player.media, recipe, parts.preferences.now.threads)
            parts.model_offers.when_able(
                recipe, partial(self._run, task, document.entry.title), about=task.entry_id
            )

    def _run(self, task: Retime, title: str) -> None:
        # The worker reads the cues from the library.
        if not self._parts.retimer.task and self._parts.area.flush():
            self._parts.retimer.start(task, title)

    def _on_end(self, task: Retime, ending: Ending) -> None:
        parts, title = self._parts, self._parts.retimer.title
        match ending:
            case Stopped(crashed=True):
                parts.messages.warn(
                    tr("Retiming “{title}” stopped unexpectedly; ask again to continue.", title=title),
                    about=task.entry_id,
                )
                return
            case Failed(message):
                missed = tr("“{title}” was not retimed.", title=title)
                parts.messages.warn(sentences(missed, message), about=task.entry_id)
            case Retimed() if entry_for(parts.library, task.entry_id, task.media):
                self._take(task, ending, title)
            case Retimed():
                parts.messages.warn(
                    tr("“{title}” was not retimed: it is gone or has another recording.", title=title)
                )
        parts.queue.discard_journals(task.media)

    def _take(self, task: Retime, retimed: Retimed, title: str) -> None:
        area, messages = self._parts.area, self._parts.messages
        changed = area.pane.current.take_times(task.entry_id, retimed.moves)
        area.pane.flush()
        warnings = []
        for notice in retimed.notices:
            if notice.kind != "retimed":
                warnings.append(Message(notice.message, Kind.WARNING, about=task.entry_id))
            elif area.entry_id == task.entry_id:
                area.pane.tell(
                    notice.message, (tr("Undo"), area.pane.current.draft.undo) if changed else None
                )
            else:
                news = tr("“{title}”: {message}", title=title, message=notice.message)
                messages.tell(news, (tr("Open"), lambda: area.show_entry(task.entry_id)))
        messages.keep(("retimed", task.entry_id), *warnings)
