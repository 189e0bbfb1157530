"""Builds recordings, sound and damaged, out of the clips."""

from dataclasses import dataclass, field
from fractions import Fraction

import av
import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import open_audio

CODECS = {
    ".aac": "aac",
    ".flac": "flac",
    ".m4a": "aac",
    ".mkv": "flac",
    ".mp3": "libmp3lame",
    ".mp4": "aac",
    ".mpg": "mp2",
    ".opus": "libopus",
    ".ts": "mp2",
    ".wav": "pcm_s16le",
    ".webm": "libopus",
}
VIDEO_CODECS = {".mpg": "mpeg2video", ".ts": "mpeg2video", ".webm": "libvpx"}


@dataclass
class AudioTrack:
    #: 16 kHz; mono, or one row a channel.
    samples: np.ndarray
    codec: str | None = None
    rate: int = SAMPLE_RATE
    #: Maps each packet's time to the time to store, or to None to leave the packet out.
    retime: object = lambda time: time
    metadata: dict = field(default_factory=dict)


def write_media(path, *tracks, video_seconds=0, options=None, shade=lambda number: 0):
    """Each track is an AudioTrack or plain samples. The suffix picks the container and the usual codec.

    `shade` gives each of a video's frames its grey, from 0 to 255.
    """
    tracks = [track if isinstance(track, AudioTrack) else AudioTrack(track) for track in tracks]
    with av.open(str(path), "w", options=options) as container:
        video = _add_video(container, path) if video_seconds else None
        streams = [_add_audio(container, track, path) for track in tracks]
        packets = _video_packets(video, video_seconds, shade) if video else []
        for stream, track in zip(streams, tracks, strict=True):
            packets += _audio_packets(stream, track)
        container.start_encoding()
        container.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path


def _add_video(container, path):
    stream = container.add_stream(VIDEO_CODECS.get(path.suffix, "mpeg4"), rate=25)
    stream.width = stream.height = 16
    return stream


def _video_packets(stream, seconds, shade):
    packets = []
    for number in range(round(seconds * 25)):
        frame = av.VideoFrame.from_ndarray(np.full((16, 16, 3), shade(number), np.uint8), format="rgb24")
        frame.pts, frame.time_base = number, Fraction(1, 25)
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def _add_audio(container, track, path):
    layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(np.atleast_2d(track.samples))]
    stream = container.add_stream(track.codec or CODECS[path.suffix], track.rate, layout=layout)
    stream.bit_rate = 32000 * stream.channels
    stream.metadata.update(track.metadata)
    return stream


def _audio_packets(stream, track):
    rows = np.atleast_2d(track.samples).astype(np.float32).T
    packets = []
    for start in range(0, len(rows), 1600):
        interleaved = np.ascontiguousarray(rows[start : start + 1600]).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(interleaved, format="flt", layout=stream.layout.name)
        frame.rate, frame.pts, frame.time_base = SAMPLE_RATE, start, Fraction(1, SAMPLE_RATE)
        packets += stream.encode(frame)
    kept = []
    for packet in packets + stream.encode(None):
        time = packet.pts * packet.time_base if packet.size else len(rows) / SAMPLE_RATE
        if (time := track.retime(time)) is not None:
            packet.pts = packet.dts = round(time / packet.time_base)
            kept.append(packet)
    return kept


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def hiss(seconds, level=0.02, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * SAMPLE_RATE)).astype(np.float32)


def music(seconds, level=0.1):
    """Plucked chords, two a second."""
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    root = np.array([220.0, 174.6, 261.6, 196.0])[(time * 2).astype(int) % 4]
    chord = sum(np.sin(2 * np.pi * root * ratio * (time % 0.5)) for ratio in (1, 1.26, 1.5, 2))
    return (level * chord * np.exp(-6 * (time % 0.5)) / 2).astype(np.float32)


def between(samples, start, end):
    return samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]


def read_all(source, **choices):
    """The samples, and the Audio that gave them."""
    audio = open_audio(source, **choices)
    return np.concatenate([silence(0), *audio.blocks()]), audio


def time_of(excerpt, samples):
    """When the excerpt is heard in the samples. Fails if it isn't."""
    size = len(samples) + len(excerpt)
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(excerpt, size).conj()
    at = int(np.abs(np.fft.irfft(spectrum, size)[: len(samples) - len(excerpt) + 1]).argmax())
    assert abs(np.corrcoef(excerpt, samples[at : at + len(excerpt)])[0, 1]) > 0.8
    return at / SAMPLE_RATE
