"""`stillvoice people`: the voices that are remembered."""

import argparse
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice import FileError, OptionError, People, Person, VoiceMatch
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base import wording
from stillvoice_app.cli import arguments
from stillvoice_app.cli.library_output import print_result, require_known, table
from stillvoice_app.cli.reporting import ProgressReporter, report_error, say

if TYPE_CHECKING:
    from stillvoice.library import Entry, Library


def register(commands: arguments.Commands) -> None:
    summary = "remember people's voices, so that their speech is named"
    parser = commands.add_parser("people", help=summary, description=f"{summary.capitalize()}.")
    add = partial(
        arguments.add_command, parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    )

    adding = add("add", _add, "remember the voice in a recording, or improve one", operands="NAME RECORDING ")
    adding.add_argument("name", metavar="NAME")
    adding.add_argument(
        "media", type=Path, metavar="RECORDING", help="10 seconds or more of only that person"
    )
    arguments.add_range_arguments(adding.add_argument)
    adding.add_argument(
        "--transcript", type=Path, metavar="FILE", help="hear one of this transcript's speakers"
    )
    adding.add_argument("--speaker", metavar="LABEL", help="which, such as 'Speaker 2' (default: NAME)")
    listing = add("list", _list, "list the people who are remembered")
    rename = add("rename", _rename, "give a person another name")
    rename.add_argument("old", metavar="OLD")
    rename.add_argument("new", metavar="NEW")
    rename.add_argument("--transcripts", action="store_true", help="also in the library's transcripts")
    forget = add("forget", _forget, "erase a person's voice prints, with every copy that Stillvoice made")
    forget.add_argument("name", metavar="NAME")
    find = add("find", _find, "name them in transcripts of the library", operands="(ID... | --all) ")
    find.add_argument("ids", nargs="*", type=int, metavar="ID", help="as `library list` shows them")
    find.add_argument("--all", action="store_true", help="every transcript that has numbered speakers")
    confirm = add("confirm", _confirm, "name a speaker of a transcript in the library, and learn their voice")
    confirm.add_argument("id", type=int, metavar="ID", help="as `library list` shows it")
    confirm.add_argument("speaker", metavar="SPEAKER", help="such as 'Speaker 2'")
    confirm.add_argument("name", metavar="NAME")

    for action in (adding, find, confirm):
        arguments.add_device_argument(action.add_argument)
        action.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    for action in (adding, listing, rename, forget, find, confirm):
        action.add_argument("--json", action="store_true", help="print the result as JSON")


def _add(args: argparse.Namespace) -> int:
    from stillvoice.imports.transcripts import load

    part = {name: getattr(args, name) for name in ("start", "end", "track", "channel")}
    if args.speaker is not None and not args.transcript:
        raise OptionError("--speaker names a speaker of a transcript; add --transcript FILE.")
    if args.transcript and any(part.values()):
        raise OptionError("A transcript says where its speakers are; leave out the times, track and channel.")
    with People(args.device) as people, ProgressReporter(args.media.name, quiet=args.quiet) as progress:
        if args.transcript:
            arguments.refuse_recording(args.transcript, "transcript")
            text = load(args.transcript)
            person = people.add_speaker(args.name, args.media, text, args.speaker, on_progress=progress)
        else:
            person = people.add(args.name, args.media, **part, on_progress=progress)
    _show_remembered(args, person)
    return 0


def _show_remembered(args: argparse.Namespace, person: Person) -> None:
    print_result(args, asdict(person), [wording.remembered(person)])


def _list(args: argparse.Namespace) -> int:
    from stillvoice.people.store import Store

    people = People().list()
    rows = ((wording.recordings(p.recordings), short_timecode(p.seconds), p.name) for p in people)
    print_result(args, list(map(asdict, people)), table(rows))
    if damaged := Store().damaged():
        say(wording.damaged_voices(damaged))
    elif not people and not args.json:
        say("Nobody is remembered; add somebody with `stillvoice people add NAME RECORDING`.")
    return 0


def _rename(args: argparse.Namespace) -> int:
    people = People()
    person = people.rename(args.old, args.new, in_transcripts=args.transcripts)
    lines, now = [f"Renamed {args.old} to {person.name}."], people.transcripts(person.name)
    if left := [entry for entry in people.transcripts(args.old) if args.transcripts or entry not in now]:
        why = "another speaker has the new one" if args.transcripts else "--transcripts was not given"
        if args.old.casefold() != person.name.casefold():
            lines.append(f"The old name stays in {wording.transcripts(len(left))}, because {why}.")
    print_result(args, asdict(person), lines)
    return 0


def _forget(args: argparse.Namespace) -> int:
    People().forget(args.name)
    print_result(args, {"forgotten": args.name}, [wording.forgotten(args.name)])
    return 0


def _find(args: argparse.Namespace) -> int:
    from stillvoice.library import Library, speakers

    if bool(args.ids) == args.all:
        raise OptionError("Say in which transcripts to look: give either their ids, or --all.")
    found, status = list[tuple["Entry", VoiceMatch]](), 0
    with People(args.device) as people, Library() as library:
        if not people.list():
            raise OptionError("Nobody is remembered; first add somebody with `stillvoice people add`.")
        require_known(args.ids, library.titles())
        for entry_id in dict.fromkeys(args.ids or speakers.with_numbered_speakers(library)):
            entry = library.entry(entry_id)
            try:
                found += [(entry, match) for match in _find_in(entry, library, people, quiet=args.quiet)]
            except (FileError, OptionError) as error:
                report_error(f"Transcript {entry_id}: {error}")
                status = 1
    facts = [{"id": e.id, "speaker": m.speaker, "name": m.name, "sure": m.sure} for e, m in found]
    print_result(args, facts, table((e.id, f"{e.title}  |  {wording.voice_match(m)}") for e, m in found))
    if not args.json and not all(match.sure for _, match in found):
        say("To accept a suggestion: stillvoice people confirm ID SPEAKER NAME")
    elif not args.json and not found:
        say("No numbered speaker sounds like anybody who is remembered.")
    return status


def _find_in(entry: "Entry", library: "Library", people: People, *, quiet: bool) -> list[VoiceMatch]:
    from stillvoice.library import speakers

    with ProgressReporter(entry.title, quiet=quiet) as progress:
        named = people.name_speakers(library.load(entry.id), _recording_of(entry), on_progress=progress)
    with library.changing():
        if library.entry(entry.id).revision != entry.revision:
            raise OptionError("It was changed meanwhile; try again.")
        speakers.rename(library, entry.id, {m.speaker: m.name for m in named.voice_matches if m.sure})
        library.keep_suggestions(entry.id, named.voice_matches)
    return list(named.voice_matches)


def _confirm(args: argparse.Namespace) -> int:
    from stillvoice.editing.speakers import name_speakers
    from stillvoice.library import Library, speakers
    from stillvoice.people.store import Store, usable_name
    from stillvoice.transcript.speaker_names import speaker_called

    name = known.name if (known := Store().find(args.name)) else usable_name(args.name)
    with People(args.device) as people, Library() as library:
        require_known([args.id], library.titles())
        entry, transcript = library.entry(args.id), library.load(args.id)
        speaker = speaker_called(transcript.segments, args.speaker)
        if speaker != name and not name_speakers(transcript.segments, {speaker: name}):
            raise OptionError(f"Another speaker of that transcript is “{name}”; merge the two in the window.")
        speakers.rename(library, entry.id, {speaker: name})
        speakers.drop_suggestion(library, entry.id, speaker)
        try:
            with ProgressReporter(entry.title, quiet=args.quiet) as progress:
                person = people.add_speaker(
                    name, _recording_of(entry), transcript, speaker, on_progress=progress
                )
        except (FileError, OptionError) as error:
            raise OptionError(f"{speaker} is now {name}, but the voice was not learnt. {error}") from error
    _show_remembered(args, person)
    return 0


def _recording_of(entry: "Entry") -> Path:
    if not entry.media:
        raise FileError("It has no recording; relink one in the window.")
    return entry.media
