"""Getting the text out: to a file in any format, or to the clipboard."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from stillvoice import FileError, Highlight
from stillvoice.audio.parts import first_file, is_joined
from stillvoice.editing.highlights import locate
from stillvoice.editing.spoken_times import pieces_of, times_of
from stillvoice.exports import FORMATS, DocumentStyle, render, save, save_all, save_clip
from stillvoice.exports.clips import CLIP_FORMATS, heard_on, is_in_clip
from stillvoice.exports.offsets import for_recording, offset_seconds
from stillvoice.exports.saving import portable_stem
from stillvoice.text.timecodes import milliseconds, short_timecode, timecode
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import present, shown, tr, trc, trn
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.documents.current import CurrentTranscript
from stillvoice_app.gui.review.export.clip_dialog import ClipDialog
from stillvoice_app.gui.review.export.document_dialog import DocumentDialog
from stillvoice_app.gui.review.export.offset_dialog import OffsetDialog
from stillvoice_app.gui.review.export.subtitle_dialog import SubtitleDialog
from stillvoice_app.gui.widgets.actions import item
from stillvoice_app.gui.widgets.messages import folder_offer
from stillvoice_app.gui.wording import file_filter
from stillvoice_models.base.phrases import phrase, sentences

NAMES = {
    "txt": tr("Plain text"),
    "docx": tr("Word document"),
    "md": tr("Markdown"),
    "srt": tr("SRT subtitles"),
    "vtt": tr("WebVTT subtitles"),
    "ass": tr("ASS subtitles"),
    "lrc": tr("LRC lyrics"),
    "csv": tr("Spreadsheet"),
    "tsv": tr("Tab-separated table"),
    "json": tr("JSON with word times"),
}
#: The kinds of track that a copy of a video may lack.
_TRACKS = {
    "cover": trc("kind of track", "cover"),
    "data": trc("kind of track", "data"),
    "attachment": trc("kind of track", "attachment"),
    "subtitle": trc("kind of track", "subtitle"),
    "unreadable audio": trc("kind of track", "unreadable audio"),  # untranslated
}


class Exporting(QObject):
    #: What was done, and an `Offer` or None.
    done = Signal(str, object)
    failed = Signal(object)

    def __init__(self, pane: QWidget, preferences: Preferences, current: CurrentTranscript) -> None:
        super().__init__(pane)
        self._pane, self._preferences, self._current = pane, preferences, current
        self._background = Background(self, writes=True)
        self._is_video = False

    def offer_video(self, is_video: bool) -> None:
        self._is_video = is_video

    def fill_menu(self, menu: QMenu) -> None:
        for name, text in NAMES.items():
            item(menu, f"{text}…\t.{name}", partial(self.export, name))
        menu.addSeparator()
        if self._is_video and not is_joined(self._current.media or Path()):
            item(menu, tr("Video with subtitles…"), self.export_video)
        item(menu, tr("All formats to a folder…"), self.export_all)
        item(menu, tr("Document layout…"), self.edit_layout)
        item(menu, tr("Subtitle limits…"), self.edit_limits)
        self.add_offset_item(menu)

    def add_offset_item(self, menu: QMenu) -> None:
        item(menu, f"{tr('Start time…')}\t{self._preferences.now.export_offset}".strip(), self.edit_offset)

    def export(self, name: str) -> None:
        transcript, title, media = self._current.transcript(), self._current.title, self._current.media
        suggestion = self._folder(media) / f"{portable_stem(title)}.{name}"
        chosen, _ = QFileDialog.getSaveFileName(
            self._pane, tr("Export"), str(suggestion), f"{NAMES[name]} (*.{name})"
        )
        if not chosen:
            return
        # The dialog asked about replacing the name as typed, not one with a suffix added.
        as_typed = chosen.lower().endswith(f".{name}")
        path, style = Path(chosen if as_typed else f"{chosen}.{name}"), self._preferences.now.subtitles
        document, offset = self._document_style(), self.offset()
        write = partial(save, transcript, path, name, style=style, document=document, overwrite=as_typed)
        self._write(lambda seconds: [write(offset=seconds)], path.parent, media, offset)

    def export_all(self) -> None:
        transcript, title, media = self._current.transcript(), self._current.title, self._current.media
        if chosen := QFileDialog.getExistingDirectory(
            self._pane, tr("Export all formats"), str(self._folder(media))
        ):
            style, document = self._preferences.now.subtitles, self._document_style()
            write = partial(save_all, transcript, chosen, title, FORMATS, style=style, document=document)
            self._write(lambda seconds: write(offset=seconds), Path(chosen), media, self.offset())

    def export_video(self) -> None:
        # Late, since they load FFmpeg.
        from stillvoice.exports.video import CONTAINERS, suffix_for
        from stillvoice_app.gui.review.export.video_dialog import VideoDialog

        transcript, video = self._current.transcript(), self._current.media
        assert video is not None
        stem = self._current.title if transcript.pseudonymised else video.stem
        # Translators: a file's name, so without / \ : or quotation marks.
        name = tr("{title} subtitled", title=portable_stem(stem))
        suggestion = self._folder(video) / f"{name}{suffix_for(video)}"
        chosen, _ = QFileDialog.getSaveFileName(
            self._pane,
            tr("Save a copy of the video"),
            str(suggestion),
            file_filter(tr("Video"), CONTAINERS),
        )
        if not chosen:
            return
        target = Path(chosen if Path(chosen).suffix else chosen + suggestion.suffix)
        if target != Path(chosen) and target.exists():
            self.failed.emit(FileError(phrase("{file} exists already; choose another name.", file=target)))
            return
        dialog = VideoDialog(transcript, video, target, self._preferences.now.subtitles, self._pane.window())
        dialog.saved.connect(partial(self._video_saved, target))
        dialog.failed.connect(self.failed)
        dialog.open()

    def _video_saved(self, target: Path, left_out: list[str]) -> None:
        news = tr("Saved {file}.", file=target.name)
        if kinds := sorted({_TRACKS.get(kind, trc("kind of track", "unknown")) for kind in left_out}):
            # Translators: the kinds are a list, such as “cover, data”.
            news = tr(
                "Saved {file}, without these tracks of the original: {kinds}.", file=target.name, kinds=kinds
            )
        self.done.emit(news, folder_offer(tr("Open folder"), target.parent))

    def edit_limits(self) -> None:
        SubtitleDialog(self._preferences, self._pane.window()).open()

    def edit_layout(self) -> None:
        DocumentDialog(self._preferences, self._pane.window()).open()

    def edit_offset(self) -> None:
        OffsetDialog(self._preferences, self._pane.window()).open()

    def offset(self) -> Callable[[], float]:
        """Gives the seconds by which this transcript's times move. It may read the recording, and fail."""
        recording = str(self._current.media or "")
        return partial(
            offset_seconds, for_recording(self._preferences.now.export_offset, recording), recording
        )

    def export_covered_clip(self, highlight: Highlight) -> None:
        self.export_clip(highlight, ask=True)

    def export_clip(self, highlight: Highlight, *, ask: bool = False) -> None:
        """It always asks which words to cover if a name that was replaced can be heard."""
        media, segments = self._current.media, self._current.draft.segments
        if media is None or not os.path.isfile(media):  # noqa: PTH113 (never raises)
            self.done.emit(tr("The recording is missing; relink it first."), None)
            return
        track, channel = heard_on(
            self._current.details, (word.segment for word in locate(segments, highlight))
        )
        write = partial(save_clip, media, highlight, track=track, channel=channel)
        stem = portable_stem(f"{self._current.title} {short_timecode(highlight.start).replace(':', '.')}")
        every = pieces_of(segments, self._current.pseudonyms())
        names = [piece for piece in every if is_in_clip(times_of(segments, piece), highlight)]
        if not (ask or names):
            self._save_clip(write, media, stem)
            return
        dialog = ClipDialog(segments, highlight, names, self._pane.window())
        dialog.chosen.connect(lambda how, times: self._save_clip(partial(write, **{how: times}), media, stem))
        dialog.open()

    def _save_clip(self, write: Callable[..., Path], media: Path, stem: str) -> None:
        kinds = {f"{name.upper()} (*.{name})": name for name in CLIP_FORMATS}
        chosen, kind = QFileDialog.getSaveFileName(
            self._pane, tr("Save as a clip"), str(self._folder(media) / f"{stem}.mp3"), ";;".join(kinds)
        )
        if not chosen:
            return
        as_typed = Path(chosen).suffix[1:].lower() in CLIP_FORMATS
        path = Path(chosen if as_typed else f"{chosen}.{kinds.get(kind, 'mp3')}")
        self._write(lambda _: [write(path, overwrite=as_typed)], path.parent, media, float)

    def copy(self) -> None:
        transcript, document = self._current.transcript(), DocumentStyle(locale=present().name)
        self._background.run(partial(render, transcript, "txt", document=document), self._copied)

    def _copied(self, text: bytes) -> None:
        QApplication.clipboard().setText(text.decode("utf-8-sig").strip())
        self.done.emit(tr("Copied the transcript."), None)

    def _document_style(self) -> DocumentStyle:
        current = self._current
        return replace(
            self._preferences.now.documents,
            title=current.title,
            recording=str(current.media or ""),
            locale=present().name,
        )

    def _folder(self, media: Path | None) -> Path:
        usual = first_file(media).parent if media else Path.home()
        return Path(self._preferences.now.last_export_folder or usual)

    def _write(
        self,
        work: Callable[[float], list[Path]],
        folder: Path,
        media: Path | None,
        offset: Callable[[], float],
    ) -> None:
        beside = media and folder == first_file(media).parent
        self._preferences.update(last_export_folder="" if beside else str(folder))

        def write() -> tuple[list[Path], float]:
            return work(seconds := offset()), seconds

        self._background.run(write, lambda result: self._written(*result), self.failed.emit)

    def _written(self, paths: list[Path], offset: float) -> None:
        news = tr("Exported {file}.", file=paths[0].name)
        if len(paths) > 1:
            news = trn(
                "Exported {title} in {count} format.",
                "Exported {title} in {count} formats.",
                len(paths),
                title=paths[0].stem,
            )
        if offset:
            by = timecode(milliseconds(abs(offset)), ".").removesuffix(".000")
            later, earlier = (
                # Translators: all the times in an export were moved by this much.
                tr("The times are {time} later.", time=by),
                tr("The times are {time} earlier.", time=by),
            )
            news = shown(sentences(news, later if offset > 0 else earlier))
        self.done.emit(news, folder_offer(tr("Open folder"), paths[0].parent))
