"""The greedy search: from a window's encoded frames to its tokens."""

from collections.abc import Iterator, Sequence

from stillvoice.recognizers.parakeet.boosting import Booster
from stillvoice.recognizers.parakeet.transducer import Token, Transducer


def greedy_search(transducer: Transducer, pieces: Sequence[str], booster: Booster | None) -> Iterator[Token]:
    choice = transducer.first()
    while choice:
        if booster and (term := booster.heard_term(transducer, choice)):
            yield from term.tokens
            choice = term.following
        else:
            yield choice.written(choice.best, pieces[choice.best])
            choice = transducer.after(choice, choice.best)
