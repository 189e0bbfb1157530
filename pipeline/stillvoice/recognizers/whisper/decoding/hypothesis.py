"""A text that the decoder may have heard, token by token."""

from dataclasses import dataclass, replace

from stillvoice_models.base.arrays import Floats


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    logprobs: tuple[float, ...] = ()
    #: For each token, the decoder's attention to each frame while it chose that token.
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
