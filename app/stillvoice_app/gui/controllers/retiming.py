"""Putting imported subtitles back in time with their recording."""

from stillvoice.library.filing import entry_for
from stillvoice_app.gui.controllers.choices import Choices
from stillvoice_app.gui.parts import Parts
from stillvoice_app.processes.messages import Ending, Failed, Retime, Retimed, Stopped


class Retiming:
    def __init__(self, parts: Parts, choices: Choices) -> None:
        self._parts, self._choices = parts, choices
        parts.area.pane_made.connect(lambda pane: pane.stage.commands.retiming_wanted.connect(self._start))
        parts.retimer.ended.connect(self._on_end)
        parts.library_panel.deleting.connect(parts.retimer.cancel_for)

    def _start(self) -> None:
        parts, pane = self._parts, self._parts.area.pane
        if not (document := pane.current.document):
            return
        player, recipe = pane.transport.player, parts.preferences.now.recipe()
        if parts.retimer.task:
            parts.banner.tell(f"“{parts.retimer.title}” is being retimed; wait, or cancel.")
        elif not player.media:
            pane.toast.tell("The recording is missing; relink it first.")
        elif parts.models.lacks(recipe.model):
            news = f"Retiming needs the {recipe.model} model; get it, then try again."
            parts.banner.warn(news, ("Models…", self._choices.show_models))
        elif parts.area.flush():  # the worker reads the cues from the library
            recipe = recipe.with_options(speakers="off", translate=False).hearing_as(document.details)
            if player.track and recipe.options.speakers != "tracks":
                recipe = recipe.with_options(track=player.track + 1)
            task = Retime(document.entry.id, player.media, recipe, parts.preferences.now.threads)
            parts.retimer.start(task, document.entry.title)

    def _on_end(self, task: Retime, ending: Ending) -> None:
        parts, title = self._parts, self._parts.retimer.title
        match ending:
            case Stopped(crashed=True):
                parts.banner.warn(f"Retiming “{title}” stopped unexpectedly; ask again to continue.")
                return
            case Failed(message):
                parts.banner.warn(f"“{title}” was not retimed. {message}")
            case Retimed() if entry_for(parts.library, task.entry_id, task.media):
                self._take(task, ending, title)
            case Retimed():
                parts.banner.warn(f"“{title}” was not retimed: it is gone or has another recording.")
        parts.queue.discard_journals(task.media)

    def _take(self, task: Retime, retimed: Retimed, title: str) -> None:
        area, banner = self._parts.area, self._parts.banner
        changed = area.pane.current.take_times(task.entry_id, retimed.moves)
        area.pane.flush()
        for notice in retimed.notices:
            if notice.kind != "retimed":
                banner.warn(notice.message)
            elif area.entry_id == task.entry_id:
                area.pane.toast.tell(
                    notice.message, ("Undo", area.pane.current.draft.undo) if changed else None
                )
            else:
                banner.tell(f"“{title}”: {notice.message}", ("Open", lambda: area.show_entry(task.entry_id)))
