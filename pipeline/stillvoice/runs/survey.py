"""Reads the channels or tracks of a recording in full, to learn which hold speech of their own."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import MUTING_FRAME, Audio, mute
from stillvoice.errors import FileError
from stillvoice.speakers.bleed import Muted, levels, mix_alike, own_sound
from stillvoice.speech.detection import CLEAR, FRAME_SECONDS, detect, speech_seconds
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import all_of, counted, phrase
from stillvoice_models.base.progress import Monitor

#: Each is read on a thread of its own, and compared with every other.
MAX_FEEDS = 16
MUTING_SECONDS = MUTING_FRAME / SAMPLE_RATE
_LEAST_SPEECH, _LEAST_CLEAR_SPEECH = 1.0, 0.4
#: A dub or a commentary talks over more than this share of the speech, and people who take turns over less.
_TALKED_OVER = 0.5
#: A first track with less than this share of another's speech holds remarks on it, and is not its film.
_REMARKS = 1 / 3

#: The feeds to hear, each with the frames of the whole recording that only repeat another.
Heard = dict[int, Muted | None]


def every_feed(feeds: Mapping[int, Audio], monitor: Monitor) -> Heard:
    return own_sound(_levels(feeds, monitor))


def distinct_channels(feeds: Mapping[int, Audio], monitor: Monitor) -> Heard:
    """Nothing if they pick up too much of each other to be heard apart."""
    found = _levels(feeds, monitor)
    heard = own_sound(found)
    return {} if all(mix_alike(found[a], found[b]) for a, b in combinations(heard, 2)) else heard


def possible_turns(audio: Audio) -> dict[int, Audio]:
    """The chosen track, and after it those that the file doesn't mark as another version of it."""
    if not audio.track_number or len(audio.tracks) > MAX_FEEDS:
        return {}
    chosen, feeds = audio.tracks[audio.track_number - 1], audio.each_track()
    others = [
        track.number
        for track in audio.tracks
        if track is not chosen
        and track.number in feeds
        and not (track.is_alternative or chosen.is_alternative)
        and len({track.language, chosen.language} - {""}) < 2
    ]
    return {number: feeds[number] for number in (chosen.number, *others)} if others else {}


def tracks_in_turn(feeds: Mapping[int, Audio], monitor: Monitor) -> Heard:
    """Those that take turns with the first, and the first. Nothing if it is to be heard alone."""
    found, chances = {}, {}
    for number, feed in feeds.items():
        found[number], chances[number] = _listen(feed.whole(), monitor)
    first, *others = feeds
    length = max(map(len, found.values()))

    def speech(number: int, heard: Heard) -> NDArray[np.bool_]:
        clear = np.pad(chances[number] >= CLEAR, (0, length - len(chances[number])))
        muted = heard.get(number, np.ones(length, bool))
        return clear if muted is None else clear & ~np.resize(muted, length)

    def takes_turns(number: int, other: int) -> bool:
        if mix_alike(found[number], found[other]):
            return False
        pair = own_sound({n: found[n] for n in (other, number)})
        own, theirs = speech(number, pair), speech(other, pair)
        is_main = other == first and theirs.sum() > _REMARKS * own.sum()
        talks_over = (own & theirs).sum() > _TALKED_OVER * (theirs if is_main else own | theirs).sum()
        return bool(own.sum() * MUTING_SECONDS >= _LEAST_CLEAR_SPEECH and not talks_over)

    taken = [first]
    for number in others:
        monitor.check()
        if all(takes_turns(number, other) for other in taken):
            taken.append(number)
    return own_sound({number: found[number] for number in sorted(taken)}) if len(taken) > 1 else {}


def turns_notice(numbers: list[int], audio: Audio) -> Notice:
    message = phrase(
        "Used audio tracks {numbers} of {total}, which take turns; choose a track to hear only that one.",
        numbers=all_of(numbers),
        total=len(audio.tracks),
    )
    return Notice("track", message)


def _levels(feeds: Mapping[int, Audio], monitor: Monitor) -> dict[int, Floats]:
    """Of the whole. In a passage with one voice, the louder feed would pass for its source."""
    return {number: levels(checked_blocks(feed.whole(), monitor)) for number, feed in feeds.items()}


def _listen(audio: Audio, monitor: Monitor) -> tuple[Floats, Floats]:
    """Each frame's level, and its chance of being speech."""
    chances: list[float] = []

    def samples() -> Iterator[Floats]:
        for frame in detect(checked_blocks(audio, monitor)):
            chances.append(frame.probability)
            yield frame.samples

    found = levels(samples())
    places = ((np.arange(len(found)) + 0.5) * MUTING_SECONDS / FRAME_SECONDS).astype(int)
    return found, np.array(chances, np.float32)[places]


def checked_blocks(audio: Audio, monitor: Monitor) -> Generator[Floats]:
    with closing(audio.blocks()) as blocks:
        for block in blocks:
            monitor.check()
            yield block


def left_out_notices(audio: Audio, monitor: Monitor) -> Iterator[Notice]:
    """Points to `channels` or `tracks` if a sample of each shows speech that `audio` left out."""
    for kind, used in ("track", audio.track_number), ("channel", audio.channel):
        # The recording may have been moved since it was read, and a hint is not worth an error.
        with suppress(FileError):
            if not used or not 1 < len(feeds := audio.feeds(f"{kind}s")) <= MAX_FEEDS:
                continue
            samples = {}
            for number, feed in feeds.items():
                monitor.check()
                samples[number] = feed.sample()
            if others := [number for number in _speaking(samples, used) if number != used]:
                yield _left_out(kind, others)


def _left_out(kind: str, numbers: list[int]) -> Notice:
    if kind == "track":
        message = counted(
            "Speech on track {numbers} was left out; if each track is a person, set speakers to tracks.",
            "Speech on tracks {numbers} was left out; if each track is a person, set speakers to tracks.",
            len(numbers),
            numbers=all_of(numbers),
        )
    else:
        message = counted(
            "Speech on channel {numbers} was left out; "
            "if each channel is a person, set speakers to channels.",
            "Speech on channels {numbers} was left out; "
            "if each channel is a person, set speakers to channels.",
            len(numbers),
            numbers=all_of(numbers),
        )
    return Notice(f"separate_{kind}s", message)


def _speaking(samples: dict[int, Floats], preferred: int) -> list[int]:
    """The feeds with speech of their own. The preferred one stands for its copies."""
    own = own_sound({number: levels([sound]) for number, sound in samples.items()})
    copied = preferred in samples and preferred not in own and len(own) == 1
    if copied and speech_seconds(samples[preferred]) >= _LEAST_SPEECH:
        return [preferred]
    return [n for n, muted in own.items() if speech_seconds(mute(samples[n], 0, muted)) >= _LEAST_SPEECH]
