"""The choices that the transducer offers on one window. Each can be followed in more than one way."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.parakeet.network import Stepper
from stillvoice_models.runtime.inference import Check

#: A token may last no frames. After this many of them the search moves on, so that it always ends.
_MOST_TOKENS_A_FRAME = 10


class Token(NamedTuple):
    text: str
    frame: int
    #: In frames. It is how far the model skips ahead, so it may cover part of a pause.
    duration: int
    logprob: float


@dataclass(frozen=True, eq=False)
class Choice:
    """A frame at which the model prefers some token to the blank."""

    frame: int
    duration: int
    #: Of every token but the blank.
    logprobs: Floats
    #: The likeliest token that is not hidden.
    best: int
    #: The predictor's, once it has read the token before.
    state: Floats
    #: How many tokens this frame has had.
    repeats: int
    followers: dict[int, "Choice | None"] = field(default_factory=dict)

    def written(self, token: int, text: str) -> Token:
        return Token(text, self.frame, self.duration, float(self.logprobs[token]))


class Transducer:
    """`hidden` is added to the tokens' scores once the blank has lost, so it never drops or adds speech."""

    def __init__(self, stepper: Stepper, encoder_hidden_states: Floats, hidden: Floats, check: Check) -> None:
        self._stepper = stepper
        self._frames = encoder_hidden_states
        self._hidden = hidden
        self._check = check
        self._blank = stepper.architecture.blank

    def first(self) -> Choice | None:
        return self._skip_blanks(self._blank, self._stepper.first_state, 0, 0)

    def after(self, choice: Choice, token: int) -> Choice | None:
        """The choice that follows if `token` is written. None at the window's end."""
        if token not in choice.followers:
            skip = choice.duration or int(choice.repeats + 1 == _MOST_TOKENS_A_FRAME)
            repeats = 0 if skip else choice.repeats + 1
            choice.followers[token] = self._skip_blanks(token, choice.state, choice.frame + skip, repeats)
        return choice.followers[token]

    def _skip_blanks(self, token: int, state: Floats, frame: int, repeats: int) -> Choice | None:
        while frame < len(self._frames):
            self._check()
            first = frame
            logits, next_state = self._stepper.step(token, state, self._frames[first:])
            while frame - first < len(logits):
                scores, durations = np.split(logits[frame - first], [self._blank + 1])
                duration = int(durations.argmax())
                if scores.argmax() != self._blank:
                    scores = scores - scores.max()
                    logprobs = scores[:-1] - np.log(np.exp(scores).sum())
                    best = int((logprobs + self._hidden).argmax())
                    return Choice(frame, duration, logprobs, best, next_state, repeats)
                frame, repeats = frame + max(1, duration), 0
        return None
