import errno
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from stillvoice import FileError
from stillvoice_app.capture import audio_file
from stillvoice_app.capture.audio_file import AudioFile

SECOND = np.arange(16000, dtype="<i2").tobytes()


def test_the_file_is_whole_after_every_write(tmp_path):
    file = AudioFile(tmp_path / "a.wav")
    for count in (1, 2):
        file.write(SECOND)
        copy = shutil.copy(file.path, tmp_path / "copy.wav")
        assert soundfile.read(copy, dtype="int16")[0].tobytes() == SECOND * count
    file.close()


def test_a_full_disk_and_the_length_limit_keep_what_was_written(tmp_path, monkeypatch):
    class SmallDisk(io.FileIO):
        def write(self, data):
            if (room := 44 + len(SECOND) - self.tell()) <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[:room])

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda path, mode, **_: SmallDisk(path, mode))
        file = AudioFile(tmp_path / "a.wav")
    with pytest.raises(FileError, match="disk is full"):
        file.write(SECOND * 2)
    monkeypatch.setattr(audio_file, "MAX_HOURS", 1.5 / 3600)
    with pytest.raises(FileError, match="limit"):
        file.write(SECOND)
    file.close()
    assert soundfile.info(file.path).duration == 1
