"""How much it disturbs the reader to end a line or cue between two words."""

import re

from stillvoice.text.abbreviations import WordLists
from stillvoice.text.sentences import ends_clause, ends_sentence, has_final_mark, leads_on

AFTER_SENTENCE = 0.0
AFTER_CLAUSE = 2.0
BEFORE_CONJUNCTION = 4.0
BEFORE_PREPOSITION = 6.0
ANYWHERE = 9.0
INSIDE_PHRASE = 15.0
INSIDE_WORD = 20.0
#: As in "Dr. Lee" and "250 000": dearer than any cue that is too brief or too empty.
INSIDE_UNIT = 150.0

_NUMBER_GOES_ON = re.compile(r"\d{3}(?!\d)|(?:[€$£¥₽‰]|°[CF]?|k?[mg]|[cm]m|km/h|zł|Kč|kr)\W*$")
_NUMBER_SO_FAR = re.compile(r"\W?\d{1,3}(?:[.,]\d+)?")
_KATAKANA_PAIR = re.compile("[\u30a1-\u30fc]{2}")
_HIRAGANA = re.compile("[\u3041-\u309f]")


_CONJUNCTIONS = WordLists(
    en="and but or nor so because although though while when where if unless until that which who whether",
    de="und aber oder denn sondern weil dass wenn als ob obwohl während damit",
    fr="et mais ou donc car parce que qui quand si lorsque puisque où",
    es="y e pero o porque que cuando si aunque mientras donde",
    it="e ma o perché che quando se mentre dove",
    pt="e mas ou porque que quando se embora enquanto onde",
    nl="en maar of want omdat dat als terwijl wanneer",
    sv="och men eller att som när eftersom",
    da="og men eller at som når fordi hvis",
    no="og men eller at som når fordi hvis",
    pl="i a ale lub albo że bo gdy jeśli",
    cs="a ale nebo že protože když",
    ru="и а но или что чтобы потому если когда",
    uk="і й а але або що щоб бо якщо коли",
    tr="ve ama veya çünkü fakat",
    id="dan tetapi atau karena yang jika",
    zh="但是 但 而且 而 因为 因為 所以 如果 或者 然后 然後 和",
    ko="그리고 하지만 그러나 그래서 또는",
    ar="لكن ولكن أو لأن ثم عندما",
    hi="और लेकिन या क्योंकि कि",
)
_PREPOSITIONS = WordLists(
    en="of to in on at for with from by into about as than through between without",
    de="von vom zu zum zur in im am für mit aus bei nach über durch",
    fr="de du à au aux dans sur pour avec par en sans",
    es="de del a al en para con por sin sobre",
    it="di del della a al da in nel con su per",
    pt="de do da em no na para com por sem",
    nl="van naar in op voor met bij",
    pl="w z na do o od dla",
    cs="v s z k na do o od pro",
    ru="в с к на по из от для о",
    uk="в у з на до від для",
)
_DETERMINERS = WordLists(
    en="a an the my your his our their its i",
    de="der die das den dem des ein eine einen einem einer eines",
    fr="le la les un une des mon ma mes ce cette",
    es="el la los las un una mi su sus",
    it="il lo la i gli le un una",
    pt="o a os as um uma",
    nl="de het een",
)


def break_cost(
    before: str, after: str, language: str | None, *, spaced: bool, pause: int, earlier: str = ""
) -> float:
    """`spaced` says whether a space parts the two, and `pause` is the silence there, in milliseconds.

    `earlier` is the word before both.
    """
    if has_final_mark(before, language):
        text = f"{earlier} {before}"
        if ends_sentence(text, after, language, pause / 1000):
            return AFTER_SENTENCE
        if leads_on(text, after, language):
            # "U.S." is whole, unless a name goes on.
            return ANYWHERE if before.count(".") > 1 and after.islower() else INSIDE_UNIT
        return AFTER_CLAUSE
    if ends_clause(before):
        return AFTER_CLAUSE
    if _NUMBER_SO_FAR.fullmatch(before) and _NUMBER_GOES_ON.match(after):
        return INSIDE_UNIT
    # A breath shows a boundary in any language, with or without punctuation.
    relief = min(4.0, max(0, pause) / 150)
    return max(AFTER_CLAUSE, _grammar_cost(before, after, language or "en", spaced) - relief)


def _grammar_cost(before: str, after: str, language: str, spaced: bool) -> float:
    last, following = before.lower(), after.lower()
    if any(last in words.of(language) for words in (_DETERMINERS, _PREPOSITIONS, _CONJUNCTIONS)):
        return INSIDE_PHRASE
    if following in _CONJUNCTIONS.of(language):
        return BEFORE_CONJUNCTION
    if following in _PREPOSITIONS.of(language):
        return BEFORE_PREPOSITION
    if spaced:
        is_name = language != "de" and before.istitle() and after.istitle()
        return INSIDE_PHRASE if is_name else ANYWHERE
    return _unspaced_cost(last[-1], following[0])


def _unspaced_cost(last: str, first: str) -> float:
    # Japanese particles and endings are hiragana, and belong to the word before them.
    if _HIRAGANA.match(first):
        opens_a_word = last == "を" or (first in "あおごそこど" and _HIRAGANA.match(last))
        return ANYWHERE if opens_a_word else INSIDE_WORD if first in "いうん" else INSIDE_PHRASE
    if _KATAKANA_PAIR.match(last + first) or first in "的了们們":
        return INSIDE_WORD
    return BEFORE_PREPOSITION if _HIRAGANA.match(last) or last in "的了" else ANYWHERE + 2
