"""`stillvoice library`: the transcripts that the window keeps."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice import OptionError, People, StillvoiceError, TranscriptLibrary
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.window_lock import WindowLock
from stillvoice_app.base.wording import transcripts
from stillvoice_app.cli import library_names, output
from stillvoice_app.cli.arguments import Commands, add_command
from stillvoice_app.cli.documents import document_style
from stillvoice_app.cli.library_output import print_result, require_known, table
from stillvoice_app.cli.reporting import say

if TYPE_CHECKING:
    from stillvoice.library import Entry


def register(commands: Commands) -> None:
    summary = "work on the transcripts that the window keeps"
    parser = commands.add_parser("library", help=summary, description=f"{summary.capitalize()}.")
    add = partial(add_command, parser.add_subparsers(title="actions", metavar="ACTION", required=True))

    listing = add("list", _list, "list the transcripts, with their ids")
    listing.add_argument("--sort", default="newest", metavar="ORDER", help="newest, oldest, title or longest")
    search = add("search", _search, "find words in the text, titles, speakers' names and notes")
    search.add_argument("words", nargs="+", metavar="WORD")
    search.add_argument("--limit", type=int, default=100, metavar="N", help="most matches (default: 100)")
    export = add("export", _export, "save transcripts in a folder", operands="(ID... | --all) -o DIR ")
    export.add_argument("ids", nargs="*", type=int, metavar="ID", help="as `library list` shows them")
    export.add_argument("--all", action="store_true", help="every transcript")
    export.add_argument("-o", "--output", required=True, metavar="DIR", help="save in this folder")
    output.add_format_argument(export.add_argument, "txt")
    output.add_style_arguments(export)
    backup = add("backup", _back_up, "write all transcripts into one file")
    backup.add_argument("-o", "--output", required=True, metavar="FILE", help="such as library.zip")
    backup.add_argument("--voices", action="store_true", help="also the remembered people's voice prints")
    restore = add("restore", _restore, "add the transcripts of a backup that the library lacks")
    restore.add_argument("file", metavar="FILE", help="a backup, or another data folder")
    restore.add_argument("--keep-both", action="store_true", help="also add those whose text differs")
    delete = add("delete", _delete, "erase transcripts for good, with every copy that Stillvoice made")
    delete.add_argument("ids", nargs="+", type=int, metavar="ID", help="as `library list` shows them")
    delete.add_argument("--recording", action="store_true", help="also the recording, if Stillvoice made it")
    repair = add("repair", _repair, "check the library, and get back all that can be read if it is damaged")

    for action in (listing, search, export):
        action.add_argument("--folder", metavar="NAME", help="only this folder of the library")
    listing.add_argument("--speaker", metavar="NAME", help="only those in which this person speaks")
    search.add_argument("--speaker", metavar="NAME", help="only in what this person says")
    for action in (export, backup):
        action.add_argument("--overwrite", action="store_true", help="replace files of the same name")
    for action in (listing, search, export, backup, restore, delete, repair, *library_names.register(add)):
        action.add_argument("--json", action="store_true", help="print the result as JSON")


def _list(args: argparse.Namespace) -> int:
    entries = TranscriptLibrary().entries(folder=args.folder, order=args.sort.lower())
    if args.speaker is not None:
        own = {entry.id for entry in People().transcripts(args.speaker)}
        entries = [entry for entry in entries if entry.id in own]
    rows = (
        (
            e.id,
            f"{e.created:%Y-%m-%d}",
            short_timecode(e.duration),
            e.language or "-",
            e.title + f"  [{e.folder}]" * bool(e.folder),
        )
        for e in entries
    )
    print_result(args, list(map(_described, entries)), table(rows))
    if not entries and args.speaker is not None and not args.json:
        say("No transcript has a speaker of that name.")
    elif not entries and not args.json:
        say("There are no transcripts; add some in the window, or with `transcribe --to-library`.")
    return 0


def _described(entry: "Entry") -> dict[str, object]:
    names = "id", "title", "folder", "duration", "language", "translated_from", "translation_of"
    return {name: getattr(entry, name) for name in (*names, "edited", "partial")} | {
        "media": entry.media and str(entry.media),
        "created": entry.created.isoformat(timespec="seconds"),
    }


def _search(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise OptionError(f"The limit can't be {args.limit}; give 1 or more.")
    found = TranscriptLibrary().search(
        " ".join(args.words), folder=args.folder, speaker=args.speaker, limit=args.limit + 1
    )
    hits, rows = found[: args.limit], []
    for hit in hits:
        source = hit.speaker if hit.kind == "text" else f"({hit.kind})"
        passage = f"{source}{':' * (hit.kind == 'text')} {hit.snippet}" if source else hit.snippet
        rows.append((hit.entry_id, short_timecode(hit.start), f"{hit.title}  |  {passage}"))
    print_result(args, list(map(asdict, hits)), table(rows))
    if len(found) > len(hits):
        say(f"There are more than {args.limit:,} matches; raise --limit to see them.")
    elif not hits and not args.json:
        say("Nothing matches; try fewer or shorter words.")
    return 0


@contextmanager
def _cleaning_up_if_terminated() -> Iterator[None]:
    """By default SIGTERM ends Python at once, which would leave half-written copies of transcripts."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@_cleaning_up_if_terminated()
def _export(args: argparse.Namespace) -> int:
    from stillvoice.library import DamagedLibrary, Library, database, exporting, folders

    if bool(args.ids) == (args.all or args.folder is not None):
        raise OptionError("Say which transcripts to export: give either their ids, or --all or --folder.")
    formats, styles = output.formats_of(args, "txt"), (output.subtitle_style(args), document_style(args))
    output.require_folder_name(folder := Path(args.output).expanduser())
    saved = []
    with Library() as library:
        known = set(library.titles())
        require_known(args.ids, known)
        if args.folder is not None:
            listed = []
            for entry_id in known:
                with suppress(DamagedLibrary):  # Its folder is unknown, so it stays, and is named below.
                    listed.append(library.entry(entry_id))
            known -= {entry.id for entry in listed} - {e.id for e in folders.inside(listed, args.folder)}
        chosen = args.ids or known
        try:
            for entry, paths in exporting.export(
                library, chosen, folder, formats, *styles, overwrite=args.overwrite, offset=args.offset
            ):
                saved.append({"id": entry.id, "title": entry.title, "files": list(map(str, paths))})
                if not args.json:
                    print_result(args, None, map(str, paths))
        except database.DamagedEntries:
            print_result(args, saved, [])
            raise
    print_result(args, saved, [])
    if not saved and not args.json:
        say("There are no transcripts to export.")
    return 0


@_cleaning_up_if_terminated()
def _back_up(args: argparse.Namespace) -> int:
    from stillvoice.library.database import DamagedEntries

    path = Path(args.output).expanduser()
    try:
        count = TranscriptLibrary().backup(path, overwrite=args.overwrite, voices=args.voices)
    except DamagedEntries as error:
        print_result(args, {"file": str(path), "transcripts": error.done, "damaged": error.titles}, [])
        raise
    what = transcripts(count) + " and the remembered voices" * args.voices
    print_result(args, {"file": str(path), "transcripts": count}, [f"Backed up {what} to {path}."])
    return 0


def _restore(args: argparse.Namespace) -> int:
    outcome = TranscriptLibrary().restore(Path(args.file).expanduser(), keep_both=args.keep_both)
    advice = ["Use --keep-both to add the backup's text beside it."] if outcome.differing else []
    print_result(args, asdict(outcome), [outcome.summary(), *advice])
    return 1 if outcome.damaged else 0


def _delete(args: argparse.Namespace) -> int:
    from stillvoice.library import Library, database
    from stillvoice_app.capture.takes import is_take
    from stillvoice_app.jobs.deleting import Deletion
    from stillvoice_app.jobs.queue_file import QueueFile

    lock, queue = WindowLock(), QueueFile()
    with Library() as library:
        require_known(args.ids, library.titles())
        entries, jobs = list(map(library.entry, dict.fromkeys(args.ids))), queue.load()
        deletion = Deletion(library, entries, jobs)
        if deletion.jobs:
            if not lock.take():
                raise StillvoiceError("The window has a job for that transcript; delete it there instead.")
            try:
                queue.save([job for job in jobs if job not in deletion.jobs])
            finally:
                lock.release()
        damaged = database.damaged_files(library.path)
        deletion.carry_out(with_recordings=args.recording)
    gone = sorted(map(str, deletion.recordings)) if args.recording else []
    lines = [f"Deleted “{entry.title}”." for entry in entries] + [f"Deleted {path}." for path in gone]
    lines += [f"Deleted {path}, which a repair had kept, as it may hold the text." for path in damaged]
    for media in dict.fromkeys(entry.media for entry in entries if entry.media):
        if media in deletion.recordings:
            lines += [] if args.recording else [f"Kept {media}; --recording deletes such a recording too."]
        elif args.recording and media.exists():
            why = "another transcript or a job uses it" if is_take(media) else "Stillvoice did not record it"
            lines.append(f"Kept {media}, because {why}.")
    print_result(args, {"deleted": [entry.id for entry in entries], "recordings": gone}, lines)
    return 0


@_cleaning_up_if_terminated()
def _repair(args: argparse.Namespace) -> int:
    from stillvoice.library import database, repair

    lock, path = WindowLock(), database.default_path()
    if not lock.take():
        raise StillvoiceError("The window is using the library; close it and try again.")
    try:
        count = repair.count_if_sound(path)
        outcome = repair.repair(path) if count is None else repair.Repair(count)
    finally:
        lock.release()
    summary = outcome.summary() if count is None else f"The library is sound, and holds {transcripts(count)}."
    facts = asdict(outcome) | {"kept": outcome.kept and str(outcome.kept), "repaired": count is None}
    print_result(args, facts, [summary, *outcome.losses])
    return 0
