"""Opening the manual at the page that suits what the window shows."""

from PySide6.QtWidgets import QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.help.keys import keys_page
from stillvoice_app.gui.help.manual import KEYS, Manual, page_named
from stillvoice_app.gui.parts import Parts


def show_manual(parts: Parts) -> None:
    area = parts.area
    view = "subtitles" if area.pane.stage.shows_cues else "review"
    _manual(parts).turn_to(page_named(view if area.pane.isVisible() else "live" if area.page else "window"))


def show_keys(parts: Parts) -> None:
    _manual(parts).turn_to(KEYS)


def key_areas(parts: Parts) -> dict[str, QWidget]:
    """Each after the one that holds it."""
    from stillvoice_app.gui.people.page import PeoplePage  # late, for the launch's sake

    pane = parts.area.pane
    return {
        # Translators: a heading in the list of keys, over those that work anywhere in the window.
        tr("Anywhere"): parts.sidebar.window(),
        tr("In a transcript"): pane,
        # Translators: a heading in the list of keys, over those that play the recording.
        tr("Playing"): pane.transport,
        tr("In the Text view"): pane.toolbar,
        tr("In the Subtitles view"): pane.stage.commands,
        tr("In the list of cues"): pane.stage.desk.list,
        tr("In the list of highlights"): pane.highlights.list,
        **({tr("While recording"): page} if (page := parts.record.page) else {}),
        **{tr("People"): people for people in parts.sidebar.window().findChildren(PeoplePage)},
        tr("In the queue"): parts.queue_panel,
        tr("In the library"): parts.library_panel,
    }


def _manual(parts: Parts) -> Manual:
    window = parts.sidebar.window()
    shown = (manual for manual in window.findChildren(Manual) if manual.isVisible())
    manual = next(shown, None) or Manual(keys_page(window, key_areas(parts)), window)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    return manual
