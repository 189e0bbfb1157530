"""The actions of `stillvoice library` that take a name out: `replace`, `undo`, `clear-history` and `clip`."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice import TranscriptLibrary
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.wording import extent, name_is_taken, places, transcripts
from stillvoice_app.cli.arguments import time_argument
from stillvoice_app.cli.library_output import print_result, table

if TYPE_CHECKING:
    from stillvoice.library.replacing import Replacement

_SCOPE = "(ID... | --folder NAME | --all) "


def register(add: Callable[..., argparse.ArgumentParser]) -> list[argparse.ArgumentParser]:
    summary = "replace a name in text, speakers, notes and titles"
    replace = add("replace", _replace, summary, operands=f"OLD NEW {_SCOPE}")
    replace.add_argument("old", metavar="OLD", help="the name, which is matched as whole words")
    replace.add_argument("new", metavar="NEW", help="its pseudonym")
    replace.add_argument("--dry-run", action="store_true", help="show every place, and change nothing")
    replace.add_argument(
        "--also", action="append", default=[], metavar="SPELLING", help="another spelling; may be repeated"
    )
    replace.add_argument("--match-case", action="store_true", help='so that "Will" leaves "will" alone')
    undo = add("undo", _undo, "take back the latest replacement, in all its transcripts")
    clear = add("clear-history", _clear, "erase earlier texts and replaced names for good", operands=_SCOPE)
    for action in (replace, clear):
        action.add_argument("ids", nargs="*", type=int, metavar="ID", help="as `library list` shows them")
        action.add_argument("--folder", metavar="NAME", help="every transcript in this folder of the library")
        action.add_argument("--all", action="store_true", help="every transcript")

    summary = "save a passage's sound, with chosen words bleeped or silenced"
    clip = add("clip", _clip, summary, operands="ID --start TIME --end TIME -o FILE ")
    clip.add_argument("id", type=int, metavar="ID", help="as `library list` shows it")
    for edge in ("--start", "--end"):
        clip.add_argument(edge, required=True, type=time_argument, metavar="TIME", help="seconds, or h:mm:ss")
    clip.add_argument("-o", "--output", required=True, metavar="FILE", help="ending in .mp3, .wav or .flac")
    for flag in ("--bleep", "--silence"):
        clip.add_argument(flag, action="append", default=[], metavar="WORDS", help="may be repeated")
    clip.add_argument("--keep-names", action="store_true", help="do not bleep the names that were replaced")
    clip.add_argument("--overwrite", action="store_true", help="replace a file of the same name")
    return [replace, undo, clear, clip]


def _replace(args: argparse.Namespace) -> int:
    from stillvoice.editing.substitution import Substitution
    from stillvoice_app.jobs.queue_file import QueueFile
    from stillvoice_app.jobs.remains import remains
    from stillvoice_app.settings import SettingsFile

    names = Substitution(args.old, args.new, args.also, match_case=args.match_case)
    ours = remains(names, SettingsFile().load(), QueueFile().load())
    choices = {name: getattr(args, name) for name in ("folder", "all", "also", "match_case", "dry_run")}
    outcome = TranscriptLibrary().replace(args.old, args.new, args.ids, **choices)
    outcome.remains[1:1] = ours
    facts = asdict(outcome) | {"replaced": bool(outcome.mentions) and not args.dry_run} if args.json else None
    print_result(args, facts, _report(args, outcome))
    return 0


def _report(args: argparse.Namespace, outcome: "Replacement") -> list[str]:
    lines = table(
        (
            m.entry_id,
            "" if m.start is None else short_timecode(m.start),
            m.kind,
            m.before + m.change + m.after,
        )
        for m in outcome.mentions
    )
    if not lines:
        lines = [f"“{args.old}” is not in those transcripts, so nothing was replaced."]
    elif args.dry_run:
        lines.append(f"This would replace {extent(outcome.mentions)}. Nothing was changed.")
    else:
        lines.append(f"Replaced {extent(outcome.mentions)}. `stillvoice library undo` takes it back.")
    if outcome.taken and outcome.mentions:
        lines.append(name_is_taken(args.new, outcome.taken))
    if near := outcome.near_spellings:
        lines.append("Near spellings, which are not replaced unless you add their flags:")
        lines += [f"  --also {_quoted(each.text)}  ({places(each.count)})" for each in near]
    lines.append("The name would remain in:" if args.dry_run else "The name remains in:")
    lines += [f"  {place}" for place in outcome.remains]
    return [*lines, "`stillvoice library clear-history` clears the undo history."]


def _quoted(text: str) -> str:
    """Windows' shells know only double quotes."""
    return text if text.isalpha() else f'"{text}"'


def _undo(args: argparse.Namespace) -> int:
    outcome = TranscriptLibrary().undo_replace()
    facts = {name: getattr(outcome, name) for name in ("old", "new", "entry_ids", "kept")}
    print_result(args, facts, [outcome.summary()])
    return 0


def _clear(args: argparse.Namespace) -> int:
    cleared = TranscriptLibrary().clear_history(args.ids, folder=args.folder, all=args.all)
    print_result(args, {"cleared": cleared}, [f"Cleared the undo history of {transcripts(len(cleared))}."])
    return 0


def _clip(args: argparse.Namespace) -> int:
    path = Path(args.output).expanduser()
    choices = {name: getattr(args, name) for name in ("bleep", "silence", "keep_names", "overwrite")}
    covered = TranscriptLibrary().save_clip(args.id, args.start, args.end, path, **choices)
    lines = [f"Saved {path}."]
    lines += [f"{how.capitalize()} {places(len(spans))}." for how, spans in covered.items() if spans]
    if len(lines) > 1:
        lines.append("Word times can be wrong; listen to the clip before you pass it on.")
    print_result(args, {"file": str(path), **covered}, lines)
    return 0
