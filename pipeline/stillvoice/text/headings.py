"""Words that stand before a colon as a name would, and name nobody."""

import regex

_PARTS = """
    chapter part act scene episode season section lesson step unit module volume book day week tip
    rule question exercise example figure slide level round phase stage topic item option number
    no. fact kapitel teil akt szene folge abschnitt lektion schritt tag frage regel tipp chapitre
    partie acte scène épisode leçon étape jour capítulo parte acto escena episodio lección paso
    día capitolo atto scena lezione passo giorno episódio cena lição hoofdstuk deel aflevering
    stap les rozdział część odcinek kapitola část kapittel del luku osa fejezet bölüm глава часть
    серия урок шаг الفصل
"""
_NUMBER_WORDS = """
    one two three four five six seven eight nine ten eleven twelve eins zwei drei un deux trois
    uno dos tres
"""
_SIGNPOSTS = """
    note warning caution attention important remember listen look tip hint example update breaking
    title subtitles translation source summary introduction prologue epilogue conclusion
    disclaimer previously next first second third finally today tonight ps p.s. nb n.b. hinweis
    achtung warnung wichtig merke beispiel tipp titel untertitel übersetzung quelle einleitung
    fazit remarque avertissement exemple titre sous-titres traduction nota aviso atención
    advertencia ejemplo título subtítulos attenzione esempio atenção exemplo opmerking uwaga
    внимание примечание 注意 注 警告 提示
"""


def _any_of(words: str) -> str:
    return "|".join(map(regex.escape, words.split()))


_HEADING = regex.compile(
    rf"(?:{_any_of(_PARTS)}) #?(?:\d[\d.]*[a-z]?|(?-i:[IVXL]+)|{_any_of(_NUMBER_WORDS)})(?:,? .*)?"
    rf"|\d+\. ?(?:{_any_of(_PARTS)})|(?:{_any_of(_SIGNPOSTS)})(?: news)?"
    r"|[第제] ?[\d一二三四五六七八九十百]+ ?[章話话集部幕课課节節장화부]"
    # A year, an item of a list or a time of day. A telephone number is longer.
    r"|\d{1,4}\.?|\d\d?[:.]\d\d(?: ?[ap]\.?m\.?)?",
    regex.IGNORECASE,
)


def is_heading(text: str) -> bool:
    """Whether it is "Chapter 1", "Note" or the like."""
    return _HEADING.fullmatch(text) is not None
