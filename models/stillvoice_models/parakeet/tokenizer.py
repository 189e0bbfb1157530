"""The pieces of text that Parakeet's tokens stand for. The search never encodes, so no more is read."""

import msgspec

from stillvoice_models.base.errors import Unusable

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
        raise Unusable("its tokenizer is damaged") from error
    pieces = {token: piece for piece, token in tokenizer.model.vocab.items()}
    pieces |= {token.id: token.content for token in tokenizer.added_tokens}
    if pieces.keys() - {blank} != set(range(blank)):
        raise Unusable("its tokenizer belongs to a model with another vocabulary")
    if not any(piece.startswith("▁") for piece in pieces.values()):
        raise Unusable("its tokenizer is not a Parakeet tokenizer")
    return [pieces[token].replace("▁", " ") for token in range(blank)]
