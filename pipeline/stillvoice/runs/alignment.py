"""Times the words of a known text.

The recording is transcribed first, and the text's words take the times of those that were heard. Only where
the two differ too much is a window heard again, with the decoder fed exactly the text's words.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import JobSpec, Recognizer, WindowResult
from stillvoice.runs.blend import with_other_turns
from stillvoice.runs.driver import recognize
from stillvoice.speech.source import Source, SpeechSource
from stillvoice.speech.window import Window, runs
from stillvoice.text.scripts import is_unspaced
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Transcript, Word
from stillvoice.words.segments import letters, segment_of
from stillvoice_models.base.phrases import counted, phrase
from stillvoice_models.base.progress import Monitor, Progress

#: About 55 hours of speech.
MOST_WORDS = 500_000
#: Below this share of words heard, the text is probably not of this recording.
_MATCHED_SHARE = 0.25
_UNHEARD_WORDS = 12
#: So many words in a row may take the times of others that were heard in their place.
_MISHEARD_WORDS = 3
#: Words with less than this between them are spoken in one breath.
_CLOSE_SECONDS = 0.3
#: Of the progress.
_FIRST_PASS_SHARE = 0.8
#: Slow speech. Unheard words take no longer than this each, however much else was said there.
_WORD_SECONDS = 0.8
#: Ten times the fastest speech. Even the briefest cues could not show much more.
_MOST_CHARACTERS_A_SECOND = 300


def align(
    load: Callable[[], Recognizer], source: Source, text: str | Transcript, options: Options, monitor: Monitor
) -> Transcript:
    if options.translate:
        raise OptionError(
            phrase("A translation can't be aligned; give the text in the language that is spoken.")
        )
    said = [] if isinstance(text, str) else [s for s in text.segments if one_line(s.text)]
    lines = split_lines(text if isinstance(text, str) else "\n".join(one_line(s.text) for s in said))
    script = [word for line in lines for word in line]
    speech = SpeechSource(source, options)
    _refuse_if_too_dense(script, speech.seconds)
    recognizer = load()
    if not options.track:
        speech = SpeechSource(with_other_turns(speech.audio, monitor), options)
    results = _recognize(recognizer, speech, JobSpec(options, speech.seconds), None, monitor)
    heard = [word for result in results for segment in result.segments for word in segment.words]
    _refuse_if_too_dense(script, speech.audio.duration)
    if not heard:
        raise OptionError(phrase("No speech was found to align the text to; try with speech detection off."))

    words, matched, exact = estimate_times(script, heard)
    middles = [(word.start + word.end) / 2 for word in words]
    bounds = [0, *(bisect_left(middles, result.end) for result in results[:-1]), len(words)]
    doubtful = {
        n: (start, stop) for n, (start, stop) in enumerate(pairwise(bounds)) if not all(exact[start:stop])
    }
    scripts = {number: tuple(script[start:stop]) for number, (start, stop) in doubtful.items()}
    languages = [max(result.languages, key=lambda span: span.seconds).language for result in results]
    language = max(languages, key=languages.count)
    job = JobSpec(replace(options, glossary=(), prompt=""), speech.seconds)
    timed = (
        _recognize(recognizer, SpeechSource(speech.audio, options), job, scripts, monitor) if scripts else []
    )
    untimed = []
    for (start, stop), result in zip(doubtful.values(), timed, strict=False):
        if not result.segments:
            span = words[start].start, words[stop - 1].end
            message = phrase(
                "The text near {time} is too dense to time exactly; check its times.",
                time=short_timecode(span[0]),
            )
            untimed.append(Notice("unheard_text", message, *span))
        for segment in result.segments:
            words[start : start + len(segment.words)] = segment.words
    if speech.seconds:
        monitor.report(Progress("transcribing", speech.seconds, speech.seconds, recognizer.device))

    ends = [result.end for result in results[:-1]]
    segments = []
    for start, stop in pairwise([0, *accumulate(map(len, lines))]):
        line = tuple(words[start:stop])
        spoken = languages[bisect_left(ends, line[0].end)]
        segments.append(segment_of(line, language=spoken))
    for index, given in enumerate(said):
        segments[index] = replace(segments[index], speaker=given.speaker)
    return Transcript(
        tuple(segments),
        language=language,
        duration=round(speech.audio.duration or 0.0, 3),
        model=recognizer.model_name,
        device="+".join(dict.fromkeys(result.device for result in (*results, *timed))),
        notices=(*speech.audio.notices, *_mismatch_notices(words, matched), *untimed),
        track=speech.audio.track_number,
    )


def _refuse_if_too_dense(script: Sequence[str], seconds: float | None) -> None:
    if seconds is not None and sum(map(len, script)) > _MOST_CHARACTERS_A_SECOND * max(1.0, seconds):
        raise OptionError(
            counted(
                "The text's {count} word can't be spoken in {duration}; "
                "check that the text and the recording belong together.",
                "The text's {count} words can't be spoken in {duration}; "
                "check that the text and the recording belong together.",
                len(script),
                duration=short_timecode(seconds),
            )
        )


def split_lines(text: str) -> list[list[str]]:
    """Each line's words with their leading spaces. Without spaces, each character is a word."""
    too_long = OptionError(phrase("The text has more than {most} words; align it in parts.", most=MOST_WORDS))
    if len(text) > 20 * MOST_WORDS:
        raise too_long
    lines = [words for line in text.splitlines() if (words := _split_words(line))]
    if not lines:
        raise OptionError(phrase("The text is empty; give the words that are spoken in the recording."))
    if sum(map(len, lines)) > MOST_WORDS:
        raise too_long
    return lines


def _split_words(line: str) -> list[str]:
    words: list[str] = []
    for chunk in line.split():
        words.append("" if not words and is_unspaced(chunk[0]) else " ")
        for character in chunk:
            if (
                character.isalnum()
                and letters(words[-1])
                and (is_unspaced(character) or is_unspaced(letters(words[-1])[-1]))
            ):
                words.append("")
            words[-1] += character
    return words


class Estimate(NamedTuple):
    words: list[Word]
    #: For each word, whether it was heard.
    matched: list[bool]
    #: For each word, whether its times can stand.
    exact: list[bool]


def estimate_times(script: Sequence[str], heard: Sequence[Word]) -> Estimate:
    """Times for the script's words from the heard ones."""
    parts = [part for word in heard for part in _spread(_split_words(word.word), [word], word.probability)]
    numbers: dict[str, int] = {}
    wanted = [numbers.setdefault(letters(word), len(numbers)) for word in script]
    found = [numbers.setdefault(letters(part.word), len(numbers)) for part in parts]
    pairs: dict[int, int] = {}
    for run in Indel.opcodes(wanted, found):
        length = run.src_end - run.src_start
        # One short word in common, among others that differ, is usually chance.
        if run.tag == "equal" and (length > 1 or len(letters(script[run.src_start])) > 4):
            pairs |= {run.src_start + i: run.dest_start + i for i in range(length)}
    anchors = {place: parts[other] for place, other in pairs.items()}
    for (before, left), (after, right) in pairwise([(-1, -1), *pairs.items(), (len(script), len(parts))]):
        written, said = after - before - 1, right - left - 1
        if 0 < written <= _MISHEARD_WORDS and said and abs(written - said) <= 1:
            instead = parts[left + 1 : right]
            # Across a pause, there is no telling on which side a word belongs.
            if all(later.start - earlier.end <= _CLOSE_SECONDS for earlier, later in pairwise(instead)):
                anchors |= enumerate(_spread(script[before + 1 : after], instead), before + 1)
        elif (written, said) == (1, 0) and before in pairs and after in pairs:
            one, other = anchors[before], anchors[after]
            if other.start - one.end <= _CLOSE_SECONDS:
                shared = _spread(script[before : after + 1], [replace(one, end=other.end)])
                anchors[before] = replace(one, end=shared[0].end)
                anchors[before + 1] = shared[1]
                anchors[after] = replace(other, start=shared[2].start)

    # Unheard words share the time between their heard neighbours.
    known = {0.0: heard[0].start, len(script) - 0.25: heard[-1].end}
    if anchors:
        first, last = min(anchors), max(anchors)
        known[0.0] = max(heard[0].start, anchors[first].start - first * _WORD_SECONDS)
        known[len(script) - 0.25] = min(
            heard[-1].end, anchors[last].end + (len(script) - last) * _WORD_SECONDS
        )
    for place, word in anchors.items():
        known[place], known[place + 0.75] = word.start, word.end
    places = sorted(known)
    edges = np.arange(len(script))[:, None] + [0, 0.75]
    times = np.maximum.accumulate(np.interp(edges.ravel(), places, [known[place] for place in places]))
    words = [
        Word(script[place], start, end, anchors[place].probability if place in anchors else 0.0)
        for place, (start, end) in enumerate(times.round(3).reshape(-1, 2).tolist())
    ]
    every = range(len(script))
    return Estimate(words, [place in pairs for place in every], [place in anchors for place in every])


def _spread(texts: Sequence[str], heard: Sequence[Word], probability: float = 0.0) -> list[Word]:
    """The texts in place of the heard words: one for one, or else sharing their time by length."""
    if len(texts) == len(heard):
        spans = [(word.start, word.end) for word in heard]
    else:
        shares = [0, *accumulate(len(letters(text)) + 1 for text in texts)]
        spans = list(pairwise(np.interp(shares, [0, shares[-1]], [heard[0].start, heard[-1].end]).tolist()))
    return [Word(text, *span, probability) for text, span in zip(texts, spans, strict=True)]


def _recognize(
    recognizer: Recognizer,
    speech: SpeechSource,
    job: JobSpec,
    scripts: Mapping[int, tuple[str, ...]] | None,
    monitor: Monitor,
) -> list[WindowResult]:
    """The first pass, or with `scripts` the second, over only the windows of those numbers."""

    def scripted(windows: Iterator[Window]) -> Iterator[Window]:
        assert scripts
        for number, window in enumerate(islice(windows, max(scripts) + 1)):
            if number in scripts:
                yield replace(window, script=scripts[number])

    total, results = speech.seconds, []
    before, share = (
        (0.0, _FIRST_PASS_SHARE) if scripts is None else (_FIRST_PASS_SHARE, 1 - _FIRST_PASS_SHARE)
    )
    with closing(recognize(recognizer, speech, job, monitor, iter if scripts is None else scripted)) as found:
        for result in found:
            results.append(result)
            done = before * (total or 0) + share * (result.end - job.options.start)
            monitor.report(Progress("transcribing", done, total, result.device))
    return results


def _mismatch_notices(words: Sequence[Word], matched: Sequence[bool]) -> Iterator[Notice]:
    if sum(matched) < _MATCHED_SHARE * len(matched):
        message = phrase(
            "Little of the text was heard, so its times are guesses; check the text and the language."
        )
        yield Notice("unheard_text", message)
        return
    for first, stop in runs(~np.array(matched)):
        if stop - first >= _UNHEARD_WORDS:
            start, end = words[first].start, words[stop - 1].end
            message = counted(
                "{count} word of the text was not heard near {time}; check its times.",
                "{count} words of the text were not heard near {time}; check their times.",
                stop - first,
                time=short_timecode(start),
            )
            yield Notice("unheard_text", message, start, end)
