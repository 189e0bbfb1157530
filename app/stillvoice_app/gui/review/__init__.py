"""The pane where a transcript is read, heard and corrected."""

from stillvoice_app.gui.review.pane import ReviewPane

__all__ = ["ReviewPane"]
