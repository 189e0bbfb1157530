"""Limits, hang-ups and crashes."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import openai
import pytest

from stillvoice_app.server.form import Limits
from tests.support.clips import clip_path, clip_samples
from tests.support.conversations import conversation
from tests.support.media import write_media
from tests.support.serving import FILE_HEAD, FORM_END, refusal_of, serving, wait_until

pytestmark = pytest.mark.thorough


@pytest.fixture
def long_recording(tmp_path):
    write_media(path := tmp_path / "long.wav", np.tile(clip_samples("talk"), 12))
    return path


def test_limits():
    with serving(limits=Limits(upload_bytes=10**6, requests=2, stall_seconds=2)) as server:
        # None of the upload is sent, nor asked for.
        connection = server.begin(Content_Length=10**6 + 1, Expect="100-continue")
        assert connection.sock.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 413"
        assert "over 1 MB" in refusal_of(connection)[1]
        assert server.refusal(iter([FILE_HEAD, bytes(2 * 10**6), FORM_END]))[0] == 413

        stalled = [server.begin(Content_Length=5000, Expect="100-continue") for _ in range(2)]
        assert [each.sock.recv(12, socket.MSG_PEEK) for each in stalled] == [b"HTTP/1.1 100"] * 2
        stalled[0].send(FILE_HEAD + bytes(100))
        with pytest.raises(openai.RateLimitError, match="queue is full"):
            server.transcribe()
        assert [refusal_of(each)[0] for each in stalled] == [408, 408]
        assert "garden" in server.transcribe().text


@pytest.mark.skipif(sys.platform != "linux", reason="looks for open files that have no name")
def test_no_upload_outlasts_its_request(server):
    def holds_upload(process):
        return any(size_of(link) == len(upload) for link in Path(f"/proc/{process}/fd").iterdir())

    def size_of(link):
        with suppress(OSError):
            return link.stat().st_size

    # Too large to be kept in memory.
    upload = clip_path("check_a").read_bytes() + bytes(34 * 2**20)
    with server.transcribe(("a.flac", upload), stream=True) as stream:
        assert "garden" in list(stream)[-1].text
    wait_until(lambda: not holds_upload("self") and not holds_upload(server.worker.pid))
    with pytest.raises(openai.AuthenticationError):  # Its sender still gets the answer.
        server.client.with_options(api_key="wrong").audio.transcriptions.create(file=upload, model="tiny")


def test_hanging_up_cancels_and_keeps_the_model(server, long_recording):
    def work():
        return sum(server.worker.cpu_times()[:2])

    before = work()
    with server.transcribe(long_recording, stream=True) as stream:
        next(stream)
        until_first_text = work() - before
        # One leaves the queue, and one its upload.
        server.begin(FILE_HEAD + long_recording.read_bytes() + FORM_END).close()
        server.begin(FILE_HEAD, Content_Length=5000).close()
    assert "garden" in server.transcribe().text
    # The rest of the recording has some twenty more windows.
    assert server.worker.is_running() and work() - before < 4 * until_first_text


def test_a_crash_fails_one_request(server, long_recording):
    with server.transcribe(long_recording, stream=True) as stream:
        next(stream)
        waiting = server.begin(FILE_HEAD + clip_path("check_a").read_bytes() + FORM_END)
        server.worker.kill()
        with pytest.raises(openai.APIError, match="stopped unexpectedly"):
            list(stream)
    assert b"garden" in waiting.getresponse().read()


def test_speakers_and_a_crash_while_idle(speaker_models, tmp_path):
    rows, _ = conversation("AABBAB")
    write_media(path := tmp_path / "two.wav", rows.sum(axis=0))
    with serving() as server:
        server.worker.kill()
        wait_until(lambda: not server.worker.is_running())
        answer = server.transcribe(path, response_format="diarized_json", chunking_strategy="auto")
        events = list(server.transcribe(path, response_format="diarized_json", stream=True))
    found = openai.types.audio.TranscriptionDiarized.model_validate(answer.to_dict(warnings=False))
    speakers = [segment.speaker for segment in found.segments]
    assert (speakers[0], speakers[-1], set(speakers)) == ("A", "B", {"A", "B"})
    assert [event.speaker for event in events if event.type == "transcript.text.segment"] == speakers
    assert events[-1].text == found.text
