"""Choosing from menus as a person does."""

from PySide6.QtWidgets import QApplication, QMenu


def choose(owner, *path):
    """Go through a menu, or a widget's context menu, by the texts of its items."""
    for text in path:
        if isinstance(owner, QMenu):
            owner.aboutToShow.emit()
        (action,) = [one for one in owner.actions() if one.text().partition("\t")[0] == text]
        assert action.isEnabled()
        menus = (widget for widget in QApplication.allWidgets() if isinstance(widget, QMenu))
        owner = next((menu for menu in menus if menu.menuAction() is action), None)
    action.trigger()
