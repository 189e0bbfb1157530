"""A video's tracks in another file, with all that says how to show them."""

import io
from fractions import Fraction
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from stillvoice.audio.container import MediaFile, open_container
from stillvoice_models.base.phrases import phrase

MP4 = ("mp4", "mov")
#: A codec that Matroska knows only by its tag in AVI or QuickTime is added as one of these at first.
_STAND_INS = {"video": "mpeg4", "audio": "aac"}
#: The tags of HEVC that say something of the stream: where its parameters are, or that it is Dolby Vision.
_HEVC_TAGS = ("hev1", "dvh1")
#: Under FFmpeg's usual tag, these would be read as another variant of the codec.
_TAG_NAMES_VARIANT = ("prores", "hap", "magicyuv", "rawvideo", "speedhq", "utvideo")
_NO_TAG = "\0\0\0\0"
#: The tags that say how to play a file. Any other may hold a name.
_TECHNICAL_TAGS = ("language", "timecode", "rotate", "stereo_mode", "alpha_mode")
_UNFIT = {
    "video": phrase("This kind of file can't hold the video track as it is."),
    "audio": phrase("This kind of file can't hold the audio track as it is."),
}


class UnfitError(Exception):
    """Its sentence says what the kind of file can't hold."""


def tags_of(video: Path) -> list[str]:
    """The texts that describe the file, its tracks and its chapters."""
    with open_container(MediaFile(video)) as source:
        tags = [source.metadata, *(stream.metadata for stream in source.streams)]
        tags += [chapter["metadata"] for chapter in source.chapters()]
        return [text for each in tags for text in each.values()]


def copy_tracks(
    source: InputContainer, copy: OutputContainer, *, with_words: bool
) -> tuple[dict[int, Stream], list[str]]:
    """The new track for each index of the source, and the kinds of those that are left out.

    `with_words` also copies what people wrote: tags, the titles of chapters, subtitles and attachments.
    """

    def kept(tags: dict[str, str]) -> dict[str, str]:
        return {name: text for name, text in tags.items() if with_words or name.lower() in _TECHNICAL_TAGS}

    streams, left_out = dict[int, Stream](), list[str]()
    copy.metadata.update(kept(source.metadata))
    copy.set_chapters([{**chapter, "metadata": kept(chapter["metadata"])} for chapter in source.chapters()])
    has_sound = any(stream.codec_context for stream in source.streams.audio)
    for stream in source.streams:
        kind = "cover" if stream.disposition & Disposition.attached_pic else stream.type
        if kind == "data" and _is_made_again(stream, source):
            continue
        is_withheld = not with_words and kind in ("subtitle", "attachment")
        if (
            is_withheld
            or kind in ("cover", "data")
            or (kind == "attachment" and copy.format.name != "matroska")
        ):
            left_out.append(kind)
            continue
        # PyAV copies only what it has a decoder for, which an iPhone's spatial sound lacks.
        if kind == "audio" and has_sound and not stream.codec_context:
            left_out.append("unreadable audio")
            continue
        try:
            new = streams[stream.index] = _add(stream, copy)
        except ValueError as error:
            if kind in _UNFIT:
                raise UnfitError(_UNFIT[kind]) from error
            left_out.append(kind)
            continue
        new.metadata.update(kept(stream.metadata))
        if isinstance(stream, VideoStream) and isinstance(new, VideoStream):
            _describe_picture(stream, new, copy.format.name)
        # Players start with the new subtitles.
        new.disposition = (
            stream.disposition & ~Disposition.default if stream.type == "subtitle" else stream.disposition
        )
    return streams, left_out


def pixel_shapes(source: InputContainer, streams: dict[int, Stream]) -> list[Fraction | None]:
    """A pixel's width over its height, for each picture that was copied."""
    return [stream.sample_aspect_ratio for stream in source.streams.video if stream.index in streams]


def _is_made_again(data: Stream, source: InputContainer) -> bool:
    """QuickTime keeps the timecode and the chapters in tracks. They are copied as facts about the file."""
    is_text = getattr(data, "name", None) == "bin_data"
    return "timecode" in data.metadata or (is_text and bool(source.chapters()))


def _add(stream: Stream, copy: OutputContainer) -> Stream:
    try:
        return copy.add_stream_from_template(stream, opaque=True)
    except ValueError:
        if copy.format.name != "matroska" or stream.type not in _STAND_INS or not stream.codec_context:
            raise
    # PyAV refuses what FFmpeg stores in Matroska's compatibility modes. A filter can hand it over.
    with av.open(io.BytesIO(), "w", "matroska") as scratch:
        stand_in = scratch.add_stream(_STAND_INS[stream.type])
        new = copy.add_stream_from_template(stand_in, opaque=True)
    BitStreamFilterContext("null", stream, new)
    new.time_base, new.codec_context.codec_tag = stream.time_base, _NO_TAG
    return new


def _describe_picture(stream: VideoStream, new: VideoStream, format: str) -> None:
    """Rotation and colours come with the codec's parameters. These are the container's to say."""
    context, codec = new.codec_context, stream.codec_context.codec.canonical_name
    if stream.sample_aspect_ratio:
        context.sample_aspect_ratio = stream.sample_aspect_ratio
    if stream.guessed_rate:  # A timecode counts in it.
        context.framerate = stream.guessed_rate
    tag = stream.codec_context.codec_tag
    # AVI's uncompressed RGB would be read with red and blue swapped.
    if codec == "rawvideo" and tag == _NO_TAG:
        raise UnfitError(_UNFIT["video"])
    if codec == "hevc" and format in MP4:
        # Apple's players refuse HEVC under FFmpeg's usual tag.
        context.codec_tag = tag if tag in _HEVC_TAGS else "hvc1"
    elif codec in _TAG_NAMES_VARIANT or (format == "mov" and "mov" in stream.container.format.name):
        context.codec_tag = tag
