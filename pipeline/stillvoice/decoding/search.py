"""The token loop: greedy, sampled or beam search over one encoded window."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stillvoice.decoding.row import Row, Steps
from stillvoice.decoding.rules import Rules, log_sum_exp
from stillvoice.words.timing import agreed_attention
from stillvoice_models.base.arrays import Floats
from stillvoice_models.whisper.network import Prediction

#: Whisper writes at most half its 448 positions.
MOST_TOKENS = 224
_LONGEST_STEPPED_PROMPT = 16
_LOOP_TOKENS = 24
_LOOP_REPEATS = 4


@dataclass(frozen=True)
class Opening:
    """What the decoder is told before it writes."""

    #: The start token, then language and task where the model has them.
    task: tuple[int, ...]
    #: Earlier text, beginning with the token that marks it so.
    prompt: tuple[int, ...] = ()


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    logprobs: tuple[float, ...] = ()
    #: [1, frames] for each token: where the decoder listened while it chose that token.
    attention: tuple[Floats, ...] = ()
    total_logprob: float = 0.0
    no_speech_prob: float = 0.0
    temperature: float = 0.0
    #: Stopped because it kept repeating itself.
    looped: bool = False
    #: Stopped because it had no room for more tokens.
    out_of_room: bool = False

    @property
    def avg_logprob(self) -> float:
        return self.total_logprob / max(1, len(self.tokens))

    def extended(self, token: int, logprob: float, attention: Floats) -> "Hypothesis":
        return Hypothesis(
            (*self.tokens, token),
            (*self.logprobs, logprob),
            (*self.attention, attention),
            self.total_logprob + logprob,
        )

    def cut(self, length: int) -> "Hypothesis":
        kept = self.logprobs[:length]
        return replace(self, tokens=self.tokens[:length], logprobs=kept, total_logprob=sum(kept))


def compression_ratio(text: str) -> float:
    """With a byte for each character: as UTF-8, ordinary Hindi or Thai compresses like a loop."""
    numbers: dict[str, int] = {}
    encoded = bytes(ord(c) if c.isascii() else 128 + numbers.setdefault(c, len(numbers)) % 128 for c in text)
    return len(encoded) / len(zlib.compress(encoded))


def loop_start(tokens: Sequence[int]) -> int | None:
    """If `tokens` end in one phrase over and over, where its second telling starts."""
    for period in range(1, len(tokens) // _LOOP_REPEATS + 1):
        length = max(_LOOP_TOKENS, period * _LOOP_REPEATS)
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            start = len(tokens) - length
            while start > 0 and tokens[start - 1] == tokens[start - 1 + period]:
                start -= 1
            return start + period
    return None


def open_text(row: Row, opening: Opening, *, timestamps: bool) -> Steps[tuple[Prediction, float]]:
    """Feed the opening. Returns the prediction of the first token, and the no-speech probability."""
    vocabulary = row.vocabulary
    # Stepping through a few tokens costs less than compiling a graph for them.
    stepped = opening.prompt if len(opening.prompt) <= _LONGEST_STEPPED_PROMPT else ()
    row.network.start_text(row.cache, () if stepped else opening.prompt)
    for token in stepped:
        yield [token]
    start, *rest = opening.task if timestamps else (*opening.task, vocabulary.no_timestamps)
    prediction = yield [start]
    no_speech = np.exp(prediction.logits[0, vocabulary.no_speech] - log_sum_exp(prediction.logits[0]))
    for token in rest:
        prediction = yield [token]
    return prediction, float(no_speech)


def search(row: Row, opening: Opening, rules: Rules, temperature: float = 0.0) -> Steps[Hypothesis]:
    """Beam search as wide as the row (greedy at 1), or one seeded sample above temperature 0."""
    prediction, no_speech_prob = yield from open_text(row, opening, timestamps=rules.timestamps)
    cache, end = row.cache, row.vocabulary.end
    width = 1 if temperature else cache.beams
    random = np.random.default_rng(round(temperature * 100)) if temperature else None
    room = min(MOST_TOKENS, row.network.model.dimensions.text_positions - cache.position)
    live = [Hypothesis()]
    finished: list[Hypothesis] = []
    while True:
        candidates = []
        for beam, hypothesis in enumerate(live):
            logits = prediction.logits[beam]
            rules.apply(logits, hypothesis.tokens)
            total = log_sum_exp(logits)
            attention = agreed_attention(prediction.alignment[:, beam])
            noisy = logits / temperature + random.gumbel(size=len(logits)) if random else logits
            for token in _best(noisy, width + (width > 1)):
                candidates.append((beam, hypothesis.extended(token, float(logits[token]) - total, attention)))

        parents: list[int] = []
        live = []
        for beam, candidate in sorted(candidates, key=lambda pair: -pair[1].total_logprob):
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
        if looped := _without_loop(live[0], end):
            finished.append(looped)
            break
        if len(live[0].tokens) >= room:
            finished.append(replace(live[0], out_of_room=True))
            break
        cache.follow(parents)
        prediction = yield [hypothesis.tokens[-1] for hypothesis in live]

    best = max(finished, key=lambda hypothesis: (not hypothesis.looped, hypothesis.avg_logprob))
    return replace(best, no_speech_prob=no_speech_prob, temperature=temperature)


def follow_script(row: Row, opening: Opening, tokens: Sequence[int]) -> Steps[Hypothesis]:
    """Feed known tokens, to learn where each is heard and how likely it is."""
    prediction, _ = yield from open_text(row, opening, timestamps=False)
    hypothesis = Hypothesis()
    for token in tokens:
        if hypothesis.tokens:
            prediction = yield hypothesis.tokens[-1:]
        logprob = float(prediction.logits[0, token]) - log_sum_exp(prediction.logits[0])
        hypothesis = hypothesis.extended(token, logprob, agreed_attention(prediction.alignment[:, 0]))
    return hypothesis


def _settled(finished: Sequence[Hypothesis], live: Sequence[Hypothesis], width: int) -> bool:
    """Enough beams have ended, and none that goes on is doing better than they did."""
    return len(finished) >= width and max(h.avg_logprob for h in finished) >= live[0].avg_logprob


def _best(logits: NDArray[np.floating], count: int) -> list[int]:
    """The highest few. Repeated argmax beats a partition of the whole vocabulary."""
    if count == 1:
        return [int(logits.argmax())]
    remaining, tokens = logits.copy(), list[int]()
    while len(tokens) < count and remaining[token := int(remaining.argmax())] > -np.inf:
        tokens.append(token)
        remaining[token] = -np.inf
    return tokens


def _without_loop(hypothesis: Hypothesis, end: int) -> Hypothesis | None:
    if len(hypothesis.tokens) % 4:
        return None
    text_places = [place for place, token in enumerate(hypothesis.tokens) if token < end]
    start = loop_start([hypothesis.tokens[place] for place in text_places])
    return None if start is None else replace(hypothesis.cut(text_places[start]), looped=True)
