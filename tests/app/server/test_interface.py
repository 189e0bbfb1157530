"""OpenAI's own client against the server. Its types check each answer."""

import typing

import openai
import pytest
import srt
import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types import AudioModel, audio

from tests.support.clips import clip_keywords, clip_path, clip_samples, clip_text, word_error_rate
from tests.support.media import write_media
from tests.support.serving import FILE_HEAD, FORM_END

pytestmark = pytest.mark.thorough


def checked(kind, answer):
    return kind.model_validate(answer.to_dict(warnings=False))


def test_json_has_the_engines_text(server, engine):
    found = checked(audio.Transcription, server.transcribe(include=["logprobs"]))
    assert found.text == engine.transcribe(clip_path("check_a")).result().text
    assert [language.code for language in found.languages] == ["en"] and found.usage.seconds > 1
    assert "".join(item.token for item in found.logprobs).strip() == found.text


def test_text_and_subtitles(server):
    texts = [
        server.transcribe(response_format="text"),
        next(srt.parse(server.transcribe(response_format="srt"))).content,
        webvtt.from_string(server.transcribe(response_format="vtt"))[0].text,
    ]
    assert [word_error_rate(clip_text("check_a"), text) for text in texts] == [0, 0, 0]


def test_verbose_json_has_the_times_that_were_asked_for(server):
    def verbose(**fields):
        return checked(
            audio.TranscriptionVerbose, server.transcribe(response_format="verbose_json", **fields)
        )

    # As Buzz asks.
    plain = verbose(language=None, prompt="")
    assert plain.language == "english" and plain.words is None
    assert 0 <= plain.segments[0].start < plain.segments[0].end <= plain.duration
    timed = verbose(timestamp_granularities=["word"], language="en-GB", temperature=0.2)
    assert [word.word for word in timed.words] == timed.text.split() and timed.segments is None
    assert [word.start for word in timed.words] == sorted({word.start for word in timed.words})


def test_a_stream_adds_up_to_its_text(server):
    *deltas, done = server.transcribe("sample", stream=True, include=["logprobs"])
    assert [item.token for delta in deltas for item in delta.logprobs] == [i.token for i in done.logprobs]
    # Subtitle Edit takes its times from these.
    assert "".join(segment["text"] for segment in done.segments).strip() == done.text
    done = checked(audio.TranscriptionTextDoneEvent, done)
    assert "".join(checked(audio.TranscriptionTextDeltaEvent, d).delta for d in deltas) == done.text
    assert len(deltas) > 1 and word_error_rate(clip_text("sample"), done.text) < 0.1


@pytest.mark.filterwarnings("ignore:deprecated")
def test_translation(server):
    found = server.client.audio.translations.create(
        file=clip_path("german"), model="tiny", response_format="verbose_json"
    )
    assert checked(audio.TranslationVerbose, found).language == "english" and " the " in found.text.lower()


def test_language_prompt_and_keywords_reach_the_engine(server, engine):
    from stillvoice import Options

    names = clip_keywords("names")
    plain = server.transcribe("names").text
    for fields, options in [
        ({"keywords": names, "languages": ["en", "de"]}, Options(glossary=names, candidates=["en", "de"])),
        ({"prompt": ", ".join(names)}, Options(prompt=", ".join(names))),
    ]:
        expected = engine.transcribe(clip_path("names"), options).result().text
        assert server.transcribe("names", **fields).text == expected != plain
    assert server.transcribe(language="de", response_format="verbose_json").language == "german"


def test_openais_names_mean_the_served_model(server):
    assert [checked(openai.types.Model, m).id for m in server.client.models.list()] == ["tiny", "whisper-1"]
    for name in typing.get_args(AudioModel):
        assert server.client.models.retrieve(name).id == name


@pytest.mark.parametrize(
    ("fields", "status", "param", "cause"),
    [
        ({"model": "large-v3"}, 404, "model", "ask for tiny"),
        ({"model": "../models/tiny"}, 404, "model", "ask for tiny"),
        ({"language": "Germann"}, 400, "language", "de (German)"),
        ({"language": "yue"}, 400, None, "does not know Cantonese"),
        ({"response_format": "docx"}, 400, "response_format", "verbose_json"),
        ({"response_format": "srt", "stream": True}, 400, "stream", "can't be streamed"),
        ({"response_format": "diarized_json"}, 404, "model", "speaker models"),
        ({"timestamp_granularities": ["word"]}, 400, "timestamp_granularities", "verbose_json"),
        ({"temperature": 3}, 400, "temperature", "from 0 to 1"),
        ({"known_speaker_names": ["Ann"]}, 400, "known_speaker_names", "not supported"),
        ({"prompt": "long " * 60_000}, 400, None, "shorten"),
        ({"file": ("a.mp3", b"")}, 400, "file", "is empty"),
        ({"file": ("a.parts", b"no sound")}, 400, "file", "not audio"),
        ({"file": ("a.mp3", b"no sound"), "stream": True}, 400, "file", "not audio"),
        ({"file": ("a.m3u", b"#EXTM3U\na.mp3\n")}, 400, "file", "playlist"),
    ],
)
def test_errors_name_their_cause(server, fields, status, param, cause):
    with pytest.raises(openai.APIStatusError) as caught:
        server.transcribe(**fields)
    error = caught.value
    assert (error.status_code, error.param, error.type) == (status, param, "invalid_request_error")
    assert cause in error.body["message"]


def test_only_programs_with_the_key_are_served(server):
    with pytest.raises(openai.AuthenticationError):
        server.client.with_options(api_key="wrong").models.list()
    for wrong in ("", "Bearer", "Bearer é", server.key):
        assert server.refusal(Authorization=wrong)[0] == 401
    for page in ({"Origin": "http://localhost"}, {"Origin": "null"}, {"Sec_Fetch_Site": "cross-site"}):
        assert server.refusal(**page) == (403, "Web pages may not use this server; call it from a program.")
    for host in ("other.test", f"localhost.other.test:{server.port}", "[", ""):
        assert server.refusal(Host=host)[0] == 403
    for host in ("LOCALHOST", f"[::1]:{server.port}"):
        assert server.refusal(Host=host)[0] == 400


def test_requests_that_are_no_form_with_one_file(server):
    assert "multipart" in server.refusal(b"{}", Content_Type="application/json")[1]
    assert "no recording" in server.refusal(b"--cut--\r\n")[1]
    assert "file=@" in server.refusal(FILE_HEAD.replace(b'; filename="a.flac"', b"") + b"a.mp3" + FORM_END)[1]
    assert "several" in server.refusal(FILE_HEAD + b"a\r\n" + FILE_HEAD + b"b" + FORM_END)[1]
    with pytest.raises(openai.NotFoundError, match="/v1/audio/transcriptions"):
        server.client.audio.speech.create(input="Hello", model="tts-1", voice="alloy")


@pytest.mark.parametrize(
    "names",
    [
        'name="file"; filename="Žofie; 会議; \\"1\\".flac"'.encode(),
        'name="file"; filename="C:\\café.flac"'.encode("cp1252"),
        b"name=file; filename=a.flac; filename*=utf-8''a.flac",  # as .NET writes it
    ],
)
@pytest.mark.filterwarnings("ignore::aiohttp.BadContentDispositionHeader")
def test_a_file_may_have_any_name(server, names):
    head = b"--cut\r\nContent-Disposition: form-data; " + names + b"\r\n\r\n"
    assert b"garden" in server.begin(head + clip_path("check_a").read_bytes() + FORM_END).getresponse().read()


def test_silence_gives_an_empty_text(server, tmp_path):
    write_media(path := tmp_path / "silence.wav", 0 * clip_samples("check_a"))
    assert not server.transcribe(path, response_format="srt").strip()
    assert (
        checked(audio.TranscriptionVerbose, server.transcribe(path, response_format="verbose_json")).text
        == ""
    )
    assert [event.text for event in server.transcribe(path, stream=True)] == [""]


PIECES = [FILE_HEAD, FORM_END, b"\r\n", b"--cut\r\n", b'Content-Disposition: form-data; name="prompt"\r\n']
PIECES += [b"Content-Type: multipart/mixed\r\n", b"Content-Length: 3\r\n", b"Content-Disposition: ;\r\n"]

PIECES += [
    b"Content-Disposition: form-data; name=file",
    b"; filename*=",
    b"; filename*0=",
    b"; name*=",
    b"'",
    b'"',
]


@settings(max_examples=150)
@given(pieces=st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=9))
def test_any_malformed_form_is_the_clients_error(server, pieces):
    assert server.refusal(b"".join(pieces))[0] == 400
