"""A passage of a recording as a sound file of its own."""

import contextlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import av

from stillvoice.audio.covering import Spans, covered
from stillvoice.audio.damage import Damage
from stillvoice.audio.mixing import Mixer, together
from stillvoice.audio.reading import open_audio
from stillvoice.errors import FileError
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase

#: What sound and video editors work in. The models' 16 kHz would sound dull.
CLIP_RATE = 48_000
_CODECS = {"wav": "pcm_s16le", "mp3": "libmp3lame", "flac": "flac"}
_MP3_BITS_A_SECOND = 128_000


def encode_clip(
    recording: Path,
    tracks: Sequence[int | None],
    channel: int | None,
    start: float,
    end: float,
    format: str,
    silence: Spans = (),
    bleep: Spans = (),
) -> bytes:
    """In mono, with none of the recording's tags."""
    file, count = io.BytesIO(), 0
    with av.open(file, "w", format) as container:
        stream = cast(av.AudioStream, container.add_stream(_CODECS[format], rate=CLIP_RATE))
        stream.layout, stream.bit_rate = "mono", _MP3_BITS_A_SECOND
        for block in together(
            [_blocks(recording, track, channel, start, end) for track in tracks], CLIP_RATE
        ):
            sound = covered(block, start + count / CLIP_RATE, CLIP_RATE, silence, bleep)
            frame = av.AudioFrame.from_ndarray(sound.clip(-1, 1).reshape(1, -1), "flt", "mono")
            frame.sample_rate, frame.pts = CLIP_RATE, count
            container.mux(stream.encode(frame))
            count += len(block)
        if not count:
            raise FileError.about(
                phrase("{file} ends before that passage; choose the right recording.", file=recording)
            )
        container.mux(stream.encode(None))
    return file.getvalue()


def _blocks(
    recording: Path, number: int | None, channel: int | None, start: float, end: float
) -> Iterator[Floats]:
    audio = open_audio(recording, track=number)
    track = replace(audio.tracks[(audio.track_number or 1) - 1], rate=CLIP_RATE)
    first, last, mixer = round(start * CLIP_RATE), round(end * CLIP_RATE), Mixer(channel)
    with contextlib.closing(track.read(start, Damage())) as sounds:
        for position, sound in sounds:
            if position >= last:
                return
            if len(sound.samples) and position + len(sound.samples) > first:
                yield mixer.mix(sound)[max(first - position, 0) : last - position]
