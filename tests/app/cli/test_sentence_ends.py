"""Abbreviations, ordinals, numbers and other scripts' full stops, from a file to its subtitles."""

import json

import pytest
import srt

from stillvoice_app.cli import main


def cues_of(tmp_path, language, text, *flags):
    words = [{"word": f" {word}", "start": n / 3, "end": (n + 1) / 3} for n, word in enumerate(text.split())]
    segment = {"start": 0, "end": words[-1]["end"], "text": f" {text}", "words": words}
    (tmp_path / "in.json").write_text(json.dumps({"text": text, "language": language, "segments": [segment]}))
    assert main(["export", str(tmp_path / "in.json"), "-o", str(tmp_path), "--format", "srt", *flags]) == 0
    return [cue.content for cue in srt.parse((tmp_path / "in.srt").read_text(encoding="utf-8"))]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Wir fahren dann am 7.~April los und nehmen auch z.~B.~Brot oder z.B.~Obst für alle mit."),
        ("en", "They went on from there to Mt.~Logan and met with Dr.~Reyes at noon."),
        ("fr", "Il a fallu payer en tout 480~000 euros pour le pont."),
    ],
)
def test_no_short_cue_ends_inside_a_unit(tmp_path, language, text):
    cues = cues_of(tmp_path, language, text.replace("~", " "), "--line-width", "20", "--max-lines", "1")
    assert all(unit.replace("~", " ") in "\n".join(cues) for unit in text.split() if "~" in unit), cues


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("ur", ["وہ کل شام کو اپنے بھائی کے ساتھ یہاں آیا تھا۔", "ہم نے رات دیر تک باتیں کیں اور چائے پی۔"]),
        (
            "hy",
            [
                "Նա երեկ երեկոյան իր եղբոր հետ եկավ մեր տուն։",
                "Մենք երկար խոսեցինք և հետո միասին թեյ խմեցինք։",
            ],
        ),
    ],
)
def test_cues_end_at_full_stops_of_any_script(tmp_path, language, sentences):
    cues = cues_of(tmp_path, language, " ".join(sentences), "--line-width", "36")
    assert [" ".join(cue.replace("\u202b", "").replace("\u202c", "").split()) for cue in cues] == sentences
