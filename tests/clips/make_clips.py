"""Synthesises the test clips and the shipped samples: python tests/clips/make_clips.py [NAME...]

Needs eSpeak NG, and `pip install piper-tts pyopenjtalk-plus huggingface-hub av soundfile soxr`.
The voices are credited in README.md beside this file.
"""

import functools
import io
import itertools
import json
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scripts import SCRIPTS, SPOKEN_AS

RATE = 16000
FRAME = RATE // 100
CLIPS = Path(__file__).parent
SAMPLES = CLIPS.parents[1] / "pipeline" / "stillvoice" / "audio" / "samples"


@functools.cache
def piper_voice(name):
    locale, speaker, quality = name.split("-")
    model = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", f) for f in (model, model + ".json")))


def synthesise(voice, text):
    if voice == "openjtalk":
        import pyopenjtalk

        return pyopenjtalk.tts(text)
    if voice.startswith("espeak:"):
        command = ["espeak-ng", "-v", voice.removeprefix("espeak:"), "-s", "150", "--stdout", text]
        return soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    # Without noise the voices give the same audio every time.
    chunks = list(piper_voice(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0)))
    return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate


def speak(voice, text, keep_pauses):
    """One sentence in 10 ms frames, with no silence at either end."""
    samples, rate = synthesise(voice, SPOKEN_AS.get(text, text))
    samples = soxr.resample(samples, rate, RATE)
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME) * (0.7 / np.abs(samples).max())
    loud = np.sqrt((frames**2).mean(axis=1)) > 0.005
    first, last = np.flatnonzero(loud)[[0, -1]]
    keep = np.convolve(loud, np.ones(7), "same") > 0 if not keep_pauses else np.ones(len(loud), bool)
    return frames[first : last + 1][keep[first : last + 1]].ravel()


def record(script):
    def silence(seconds):
        return np.zeros(round(seconds * RATE))

    parts, sentences = [], []
    for text, pause in zip(
        script.sentences, itertools.chain([script.margin], itertools.cycle(script.pauses)), strict=False
    ):
        parts.append(silence(pause))
        start = sum(map(len, parts)) / RATE
        parts.append(speak(script.voice, text, keep_pauses=any(script.pauses)))
        sentences.append({"text": text, "start": start, "end": sum(map(len, parts)) / RATE})
    return np.concatenate([*parts, silence(script.margin)]).astype(np.float32), sentences


def write_opus(path, samples):
    with av.open(path, "w") as container:
        stream = container.add_stream("libopus", RATE, layout="mono")
        stream.bit_rate = 24000
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))


def write_film():
    """`sample` with a picture in H.264, which fades in."""
    samples, _ = soundfile.read(SAMPLES / "sample.flac", dtype="float32")
    with av.open(CLIPS / "film.mp4", "w") as container:
        video = container.add_stream("libx264", 25, width=160, height=90)
        audio = container.add_stream("aac", RATE, layout="mono")
        audio.bit_rate = 40000
        for number in range(len(samples) * 25 // RATE):
            container.mux(
                video.encode(av.VideoFrame.from_ndarray(np.full((90, 160, 3), min(number, 255), np.uint8)))
            )
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.rate, frame.pts = RATE, 0
        container.mux(video.encode(None) + audio.encode(frame) + audio.encode(None))


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def main(names):
    index_path = CLIPS / "clips.json"
    index = json.loads(index_path.read_text(encoding="utf-8")) if names else {}
    for name in names or SCRIPTS:
        script = SCRIPTS[name]
        samples, sentences = record(script)
        if script.shipped:
            soundfile.write(SAMPLES / f"{name}.flac", samples, RATE, subtype="PCM_16")
        else:
            write_opus(CLIPS / f"{name}.opus", samples)
        index[name] = {
            "text": ("" if script.language in ("zh", "ja") else " ").join(script.sentences),
            "language": script.language,
            "voice": script.voice,
            "seconds": len(samples) / RATE,
            "keywords": script.keywords,
            "sentences": sentences,
        }
        print(f"{name}: {len(samples) / RATE:.1f} s")
    write_film()
    write_json(index_path, index)
    write_json(SAMPLES / "samples.json", {n: index[n]["text"] for n in SCRIPTS if SCRIPTS[n].shipped})


if __name__ == "__main__":
    main(sys.argv[1:])
