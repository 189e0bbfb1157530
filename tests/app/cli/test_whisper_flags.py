"""Command lines that were written for openai-whisper."""

import json
import re
import shlex
from dataclasses import replace

import pysubs2
import pytest

from stillvoice import Engine, OptionError
from stillvoice_app.cli import arguments
from stillvoice_models.runtime.compiler import Compiler
from tests.support.clips import clip_path, clip_samples, clip_sentences
from tests.support.command_line import names_in, run

#: Every flag of openai-whisper but those for saving, each with a value that asks for nothing unusual.
USUAL = """--model_dir models --verbose False --task transcribe --language None --temperature 0 --best_of None
--beam_size None --patience 1 --suppress_tokens -1 --initial_prompt '' --carry_initial_prompt False
--condition_on_previous_text False --fp16 False --temperature_increment_on_fallback 0.2
--compression_ratio_threshold 2.4 --logprob_threshold -1.0 --no_speech_threshold 0.6 --word_timestamps True
--highlight_words False --max_line_width None --max_line_count None --max_words_per_line None --threads 0
--clip_timestamps 0"""


@pytest.fixture
def whisper(engine, monkeypatch, tmp_path):
    """Runs a command line in an empty folder, on the shared engine, and notes what it asked for."""

    class Shared:
        def __init__(self, *names, **settings):
            command.engine = (*names, settings["threads"])

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def transcribe(self, source, options, **settings):
            command.options = options
            return engine.transcribe(source, replace(options, preset="balanced", prompt=""), **settings)

    def command(line, clip="check_a"):
        return run("transcribe", clip_path(clip), *shlex.split(line))

    monkeypatch.setattr(arguments, "Engine", Shared)
    monkeypatch.chdir(tmp_path)
    return command


@pytest.mark.thorough
def test_output_dir_gets_all_five_formats_over_earlier_ones_if_asked(whisper, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "sample.txt").write_text("Old.")
    result = whisper("--output_dir out --output_format all --overwrite", "sample")
    assert names_in(tmp_path / "out") == [f"sample.{name}" for name in ("json", "srt", "tsv", "txt", "vtt")]
    texts = [s["text"].strip() for s in json.loads((tmp_path / "out/sample.json").read_bytes())["segments"]]
    assert len(texts) > 1 and (tmp_path / "out/sample.txt").read_text().splitlines() == texts
    rows = [row.split("\t") for row in (tmp_path / "out/sample.tsv").read_text().splitlines()]
    assert rows[0] == ["start", "end", "text"] and [row[2:] for row in rows[1:]] == [[text] for text in texts]
    assert result.out.startswith("Detected language: English\n")
    assert re.findall(r"^\[00:0\d\.\d{3} --> 00:0\d\.\d{3}\]  (.*)", result.out, re.M) == texts


@pytest.mark.thorough
def test_a_format_alone_is_saved_here_within_the_limits(whisper, tmp_path):
    result = whisper(
        "--output_format srt --word_timestamps True --max_line_width 12 --max_line_count 1 --verbose False"
    )
    assert (result.out, names_in(tmp_path)) == ("", ["check_a.srt"])
    assert max(len(cue.text) for cue in pysubs2.load(tmp_path / "check_a.srt")) <= 12


@pytest.mark.thorough
@pytest.mark.parametrize("flags", ["-f srt -o .", "--output_format srt", "--output_dir . -f all"])
def test_none_of_them_replaces_a_file(whisper, tmp_path, flags):
    (tmp_path / "check_a.srt").write_text("Corrected.")
    assert whisper(flags).status == 0
    assert (tmp_path / "check_a.srt").read_text() == "Corrected."
    assert " --> " in (tmp_path / "check_a (2).srt").read_text()


@pytest.mark.thorough
def test_words_are_counted_and_highlighted(whisper, tmp_path):
    whisper("-f vtt -o out --max_words_per_line 2 --highlight_words True")
    cues = pysubs2.load(tmp_path / "out" / "check_a.vtt")
    assert max(len(cue.plaintext.split()) for cue in cues) == 2 and any("{\\u1}" in cue.text for cue in cues)


def test_usual_values_change_nothing_and_get_no_notice(whisper):
    assert whisper(f"{USUAL} -q") == (0, f"{clip_sentences('check_a')[0]['text']}\n", "")


def test_flags_become_our_options_or_get_a_notice(whisper, tmp_path):
    (tmp_path / "base.pt").touch()
    result = whisper(
        "--task translate --initial_prompt 'Dr. Who' --beam_size 3 --language Castilian --device cuda:0 "
        "--threads 1 --model base --model_dir . --temperature 0.4 --condition_on_previous_text True -q"
    )
    options = whisper.options
    assert (options.translate, options.prompt, options.preset, options.language) == (
        True,
        "Dr. Who",
        "accurate",
        "es",
    )
    assert (whisper.engine[0][2:], *whisper.engine[1:]) == ("base.pt", "auto", 1)
    assert sorted(re.findall(r"^--\w+", result.err, re.M)) == [
        "--beam_size",
        "--condition_on_previous_text",
        "--device",
        "--initial_prompt",
        "--temperature",
    ]


@pytest.mark.thorough
def test_only_the_clips_are_transcribed_and_verbose_leaves_the_output_clean(whisper):
    first, _, third = clip_sentences("sample")[:3]
    result = whisper(
        f"--clip_timestamps 0,{first['end'] + 0.1},{third['start'] - 0.1} --verbose True --format json",
        "sample",
    )
    starts = [segment["start"] for segment in json.loads(result.out)["segments"]]
    assert starts == pytest.approx([first["start"], third["start"]], abs=0.3) and " --> " in result.err


@pytest.mark.parametrize(
    "flags", ["--fp16 maybe", "--threads -1", "--clip_timestamps 9,x", "--output_format pdf"]
)
def test_bad_values_are_explained(whisper, flags):
    result = whisper(flags)
    assert result.status and flags.split()[0] in result.errors[0]


def test_they_stay_out_of_the_help():
    assert not re.search(r"--\w+_|--fp16|--task|--verbose", run("transcribe", "--help").out)


@pytest.mark.thorough
def test_threads_reach_every_compiled_graph(monkeypatch):
    compiled, compile = [], Compiler.compile

    def noting(compiler, graph):
        compiled.append(compile(compiler, graph))
        # One thread is also the default of a test that runs on one core.
        assert compiler.profile.properties["INFERENCE_NUM_THREADS"] == 1
        return compiled[-1]

    monkeypatch.setattr(Compiler, "compile", noting)
    with Engine("tiny", "cpu", threads=1) as engine:
        assert engine.transcribe(clip_samples("check_a")).result().text
    assert len(compiled) > 1 and {graph.get_property("INFERENCE_NUM_THREADS") for graph in compiled} == {1}
    with pytest.raises(OptionError, match="number of threads"):
        Engine(threads=0)
