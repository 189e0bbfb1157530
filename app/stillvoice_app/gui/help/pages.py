"""The manual's Markdown files, and a view that shows them."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QApplication, QFrame, QTextBrowser

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.basics import scaled

_PACKAGE = Path(__file__).resolve().parents[2]
#: A wheel or a bundle carries a copy of the checkout's README, changelog and docs.
ROOT = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parents[1]
_IMAGE_WIDTH = 620


def read_pages() -> dict[Path, str]:
    """Each page's text, in the order in which the README's table leads to them."""
    texts = {p: p.read_text(encoding="utf-8") for p in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
    readme = texts.get(ROOT / "README.md", "")
    table = "".join(re.findall(r"^\| \[.*", readme, re.MULTILINE))
    linked = (ROOT / name for name in ("README.md", *re.findall(r"\(([\w/-]+\.md)", table)))
    return {page: texts[page] for page in (*linked, *sorted(texts)) if page in texts}


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("Page of the manual"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(scaled(QApplication.font(), 1.1))
        self.document().setDocumentMargin(24)

    def show_markdown(self, text: str, anchor: str = "") -> None:
        self.document().setMarkdown(text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub)
        headings = self._dress()
        self.moveCursor(
            QTextCursor.MoveOperation.End if anchor in headings else QTextCursor.MoveOperation.Start
        )
        if anchor in headings:  # Coming from below leaves it at the top.
            self.setTextCursor(QTextCursor(headings[anchor]))

    def show_html(self, text: str) -> None:
        self.setHtml(text)
        self._dress()

    def loadResource(self, type: int, name: QUrl | str) -> QImage | None:
        image = QImage(str(ROOT / "docs" / QUrl(name).path().removeprefix("docs/")))
        if image.width() > _IMAGE_WIDTH:
            return image.scaledToWidth(_IMAGE_WIDTH, Qt.TransformationMode.SmoothTransformation)
        return image

    def _dress(self) -> dict[str, QTextBlock]:
        """Give room to what Qt sets tightly. Returns the headings by their anchors."""
        batch, headings, block = QTextCursor(self.document()), {}, self.document().begin()
        batch.beginEditBlock()
        while block.isValid():
            style = block.blockFormat()
            if style.headingLevel():
                headings[anchor_of(block.text())] = block
                style.setTopMargin(22)
                style.setBottomMargin(8)
            elif style.nonBreakableLines():  # code
                style.setNonBreakableLines(False)
                style.setBackground(self.palette().alternateBase())
            QTextCursor(block).setBlockFormat(style)
            block = block.next()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                lines = table.format()
                lines.setBorderCollapse(True)
                lines.setBorder(1)
                lines.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                lines.setBorderBrush(self.palette().midlight())
                lines.setCellPadding(5)
                lines.setTopMargin(8)
                lines.setBottomMargin(10)
                table.setFormat(lines)
        batch.endEditBlock()
        return headings
