"""File name endings that mark a recording when a folder is searched. Opening a file ignores its name."""

_AUDIO = (
    "3ga aac ac3 aif aifc aiff amr ape au awb caf dss dts eac3 flac gsm m4a m4b mka mp2 mp3 mpc oga ogg opus "
    "ra sph spx w64 wav weba wma wv"
)
_VIDEO = "3g2 3gp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv rm ts vob webm wmv"

VIDEO_SUFFIXES = frozenset(f".{ending}" for ending in _VIDEO.split())
MEDIA_SUFFIXES = VIDEO_SUFFIXES | {f".{ending}" for ending in _AUDIO.split()}
