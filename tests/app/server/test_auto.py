"""The default model, which chooses among Parakeet and Whisper for each request."""

from pathlib import Path

import openai
import pytest
from openai.types.audio import TranscriptionVerbose

from stillvoice_models.store.inventory import list_models
from tests.support.clips import clip_keywords, clip_path
from tests.support.serving import serving

pytestmark = [pytest.mark.thorough, pytest.mark.filterwarnings("ignore:deprecated")]


def test_parakeet_serves_and_an_installed_whisper_does_the_rest(parakeet, install_model):
    def translate():
        return server.client.audio.translations.create(file=clip_path("german"), model="whisper-1").text

    def loaded():
        return {Path(mapped.path).parent.name for mapped in server.worker.memory_maps()}

    with serving("auto") as server:
        timed = server.transcribe(response_format="verbose_json", timestamp_granularities=["word", "segment"])
        timed = TranscriptionVerbose.model_validate(timed.to_dict(warnings=False))
        assert (timed.language, timed.words[-1].word) == ("english", "garden.")
        names = clip_keywords("names")
        texts = [server.transcribe("names", language="en", keywords=given).text for given in ([], names)]
        plain, helped = (sum(name in text for name in names) for text in texts)
        assert helped > plain

        for request, cause in [
            (lambda: server.transcribe(prompt="A walk."), "can take a prompt"),
            (translate, "can translate"),
            (lambda: server.transcribe(language="ja"), "can write Japanese"),
            (lambda: server.transcribe("japanese", response_format="srt"), "sounds like Japanese"),
        ]:
            with pytest.raises(openai.BadRequestError, match=f"{cause}.*stillvoice models download"):
                request()
        assert {entry.name for entry in list_models() if entry.installed} == {"tiny", "parakeet"}

        install_model("base")
        assert "garden" in server.transcribe(prompt="A walk.").text
        assert " the " in translate().lower() and loaded() >= {"parakeet", "base"}
        assert "garden" in server.transcribe(language="en").text and loaded() >= {"parakeet", "base"}
