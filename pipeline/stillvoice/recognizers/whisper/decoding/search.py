"""The token loop: greedy, sampled or beam search over one encoded window."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt, feed_prompt
from stillvoice.recognizers.whisper.decoding.repetition import without_loop
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.rules import Rules, log_sum_exp
from stillvoice_models.base.arrays import Floats
from stillvoice_models.whisper.stepper import Prediction

#: Whisper writes at most half its 448 positions.
MOST_TOKENS = 224


#: Shown the best hypothesis after each token. To end the search, it returns what to keep of it.
StopRule = Callable[[Hypothesis], Hypothesis | None]


def search(
    row: DecoderRow,
    prompt: DecoderPrompt,
    rules: Rules,
    temperature: float = 0.0,
    stop: StopRule | None = None,
) -> Steps[Hypothesis]:
    """Beam search as wide as the row (greedy at 1), or one seeded sample above temperature 0."""
    prediction, no_speech_prob = yield from feed_prompt(row, prompt, timestamps=rules.timestamps)
    cache, end = row.cache, row.vocabulary.end
    stop = stop or partial(without_loop, end=end)
    width = 1 if temperature else cache.beams
    choose = _sampler(temperature) if temperature else partial(_likeliest, count=width + (width > 1))
    room = min(MOST_TOKENS, row.network.model.dimensions.text_positions - cache.position)
    live = [Hypothesis()]
    finished: list[Hypothesis] = []
    while True:
        candidates = sorted(_extensions(live, prediction, rules, choose), key=lambda c: -c[1].total_logprob)
        parents: list[int] = []
        live = []
        for beam, candidate in candidates:
            if candidate.tokens[-1] == end:
                finished.append(candidate)
            elif cache.has_room([*parents, beam]):
                parents.append(beam)
                live.append(candidate)
            elif not live:
                finished.append(replace(candidate, out_of_room=True))
            if len(live) == width:
                break
        if not live or _settled(finished, live, width):
            break
        if (kept := stop(live[0])) or len(live[0].tokens) >= room:
            finished.append(kept or replace(live[0], out_of_room=True))
            break
        cache.follow(parents)
        prediction = yield [hypothesis.tokens[-1] for hypothesis in live]
    best = max(finished, key=lambda hypothesis: (not hypothesis.looped, hypothesis.avg_logprob))
    return replace(best, no_speech_prob=no_speech_prob, temperature=temperature)


def _extensions(
    live: Sequence[Hypothesis], prediction: Prediction, rules: Rules, choose: Callable[[Floats], list[int]]
) -> Iterator[tuple[int, Hypothesis]]:
    """Each beam, with each of the tokens chosen for it."""
    for beam, hypothesis in enumerate(live):
        logits = prediction.logits[beam]
        rules.apply(logits, hypothesis.tokens)
        total, attention = log_sum_exp(logits), _agreed(prediction.alignment[:, beam])
        for token in choose(logits):
            yield beam, hypothesis.extended(token, float(logits[token]) - total, attention)


def follow_script(row: DecoderRow, prompt: DecoderPrompt, tokens: Sequence[int]) -> Steps[Hypothesis]:
    """Feed known tokens, to learn where each is heard and how likely it is."""
    prediction, _ = yield from feed_prompt(row, prompt, timestamps=False)
    hypothesis = Hypothesis()
    for token in tokens:
        if hypothesis.tokens:
            prediction = yield hypothesis.tokens[-1:]
        logprob = float(prediction.logits[0, token]) - log_sum_exp(prediction.logits[0])
        hypothesis = hypothesis.extended(token, logprob, _agreed(prediction.alignment[:, 0]))
    return hypothesis


def _settled(finished: Sequence[Hypothesis], live: Sequence[Hypothesis], width: int) -> bool:
    """Enough beams have ended, and none that goes on is doing better than they did."""
    return len(finished) >= width and max(h.avg_logprob for h in finished) >= live[0].avg_logprob


def _likeliest(logits: Floats, count: int) -> list[int]:
    """The highest few. Repeated argmax beats a partition of the whole vocabulary."""
    if count == 1:
        return [int(logits.argmax())]
    remaining, tokens = logits.copy(), list[int]()
    while len(tokens) < count and remaining[token := int(remaining.argmax())] > -np.inf:
        tokens.append(token)
        remaining[token] = -np.inf
    return tokens


def _sampler(temperature: float) -> Callable[[Floats], list[int]]:
    random = np.random.default_rng(round(temperature * 100))
    return lambda logits: [int((logits / temperature + random.gumbel(size=len(logits))).argmax())]


def _agreed(heads: Floats) -> Floats:
    """[heads, frames] as one head. Averaging their roots favours the frames that they agree on."""
    agreed: Floats = np.sqrt(heads).mean(0) ** 2
    return agreed
