"""Whisper's rules for which token may come next."""

from collections.abc import Sequence

import numpy as np

from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice_models.base.arrays import Floats

_LATEST_FIRST_TIMESTAMP = 50
#: Near means about a hundredth as likely as the likeliest token.
_NEAR = 4.5


def log_sum_exp(logits: Floats) -> float:
    peak = logits.max()
    # The floor keeps exp() off its slow path for tiny values.
    return float(peak + np.log(np.exp(np.maximum(logits - peak, -60)).sum())) if peak > -np.inf else -np.inf


class Alarm(Exception):
    """The decoder came near to writing one of the tokens that were watched for."""


class Rules:
    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        timestamps: bool,
        may_be_empty: bool = False,
        alarms: Sequence[int] = (),
    ) -> None:
        self.vocabulary = vocabulary
        self.timestamps = timestamps
        self._may_be_empty = may_be_empty
        self._alarms = list(alarms)
        self._suppressed = np.array(vocabulary.suppressed)

    def apply(self, logits: Floats, written: Sequence[int]) -> None:
        """Set the logits of the tokens that can't follow `written` to minus infinity."""
        vocabulary = self.vocabulary
        logits[self._suppressed] = -np.inf
        if not written and not self._may_be_empty:
            logits[[vocabulary.blank, vocabulary.end]] = -np.inf
        if self.timestamps:
            self._apply_timestamp_rules(logits, written)
        else:
            logits[vocabulary.first_timestamp :] = -np.inf
        if self._alarms and logits[self._alarms].max() > logits.max() - _NEAR:
            raise Alarm

    def _apply_timestamp_rules(self, logits: Floats, written: Sequence[int]) -> None:
        first = self.vocabulary.first_timestamp
        if not written:
            logits[:first] = logits[first + _LATEST_FIRST_TIMESTAMP + 1 :] = -np.inf
            return
        after_timestamp = written[-1] >= first
        closed_segment = after_timestamp and len(written) > 1 and written[-2] < first
        if closed_segment:
            logits[: self.vocabulary.end] = -np.inf
        elif after_timestamp:
            logits[first:] = -np.inf
        # Time never runs backwards. A segment may start where the last ended, but has some length.
        latest = next(token for token in reversed(written) if token >= first)
        logits[first : latest if closed_segment else latest + 1] = -np.inf
        if log_sum_exp(logits[first:]) > logits[:first].max():
            logits[:first] = -np.inf
