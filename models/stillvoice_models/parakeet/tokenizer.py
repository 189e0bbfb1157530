"""The pieces of text that Parakeet's tokens stand for. The search never encodes, so no more is read."""

import msgspec

from stillvoice_models.base.errors import Unusable
from stillvoice_models.checkpoints import files
from stillvoice_models.family.refusals import DAMAGED_TOKENIZER, OTHER_TOKENIZER

UNKNOWN = "<unk>"


class _AddedToken(msgspec.Struct):
    id: int
    content: str


class _Model(msgspec.Struct):
    vocab: dict[str, int]


class _Tokenizer(msgspec.Struct):
    model: _Model
    added_tokens: list[_AddedToken] = []


def read_pieces(content: bytes, blank: int) -> list[str]:
    """The piece of each token before the blank. One that starts a word starts with a space."""
    try:
        tokenizer = msgspec.json.decode(content, type=_Tokenizer)
    except (ValueError, RecursionError) as error:
        raise Unusable(DAMAGED_TOKENIZER) from error
    pieces = {token: piece for piece, token in tokenizer.model.vocab.items()}
    pieces |= {token.id: token.content for token in tokenizer.added_tokens}
    if pieces.keys() - {blank} != set(range(blank)):
        raise Unusable(OTHER_TOKENIZER)
    if not any(piece.startswith("▁") for piece in pieces.values()):
        raise files.malformed("its tokenizer is not a Parakeet tokenizer")
    return [pieces[token].replace("▁", " ") for token in range(blank)]
