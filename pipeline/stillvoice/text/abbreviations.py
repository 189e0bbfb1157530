"""Words whose full stop need not end a sentence, and words that show that one has begun.

The lists are short on purpose, and hold nothing that is also a word of speech. Those of ICU and of sentencex
are made for print: they take "Go.", "OK." or "ill." for abbreviations, and miss "Dr." and "19. Jahrhundert".
"""


class WordLists:
    """Words in lower case, by language. Those under `every` belong to all languages."""

    def __init__(self, every: str = "", **words: str) -> None:
        self._every = frozenset(every.split())
        self._lists = {language: self._every.union(listed.split()) for language, listed in words.items()}
        self._any = self._every.union(*self._lists.values())

    def of(self, language: str | None) -> frozenset[str]:
        """Those of every list, if the language is not known."""
        return self._lists.get(language, self._every) if language else self._any


#: These lead to the next word, so they end no sentence.
LEADING = WordLists(
    "mr mrs prof vs e.g i.e",
    en="ms mx messrs mt capt lt sgt cpl cmdr adm gov supt insp fr cf approx",
    de="hr hrn frl dipl ing bzw ca vgl ggf evtl inkl exkl zzgl bzgl sog geb z.b d.h u.a v.a z.t i.d.r u.u",
    fr="mme mmes mlle mgr pr ste cf env p.ex c.-à-d",
    es="sra srta sres dra dña lic ing avda aprox p.ej",
    pt="sra srta dra profa exmo exma av p.ex",
    ca="sra dra av",
    it="sig sigg sig.ra dott dott.ssa prof.ssa avv ing geom p.es",
    nl="dhr mevr mw drs ir ing bijv bv ca o.a d.w.z m.b.t i.p.v t.o.v",
    sv="t.ex bl.a dvs s.k p.g.a ca",
    da="hr f.eks bl.a dvs pga ca",
    no="f.eks bl.a dvs pga ca",
    fi="esim ns",
    pl="np tzw tzn tj m.in ul mgr inż ks św",
    cs="např tzv tj mgr ing mudr judr sv ul",
    sk="napr tzv tj mgr ing mudr judr sv ul",
    hr="npr tzv tj sv",
    hu="pl kb ún ifj",
    ro="dl dna",
    tr="doç sn örn av",
    ru="ул проф акад св тов напр т.е т.к т.н",
    uk="вул проф акад св напр",
    el="κ π.χ δηλ",
    hi="डॉ प्रो",
)
#: These stand before a name, or after one: "St. Anne" and "Main St.".
BESIDE_NAMES = WordLists(
    "dr st",
    en="ft gen col maj rev sen rep pres hon",
    de="fr",
    es="sr ee uu",
    pt="sr",
    ca="sr",
    ru="г",
    uk="м",
)
#: Before a number these are abbreviations. Elsewhere many are words.
BEFORE_NUMBERS = WordLists(
    "nr no art tel vol fig p pp",
    en="nos ch sec ext apt jan feb mar apr jun jul aug sep sept oct nov dec",
    de="abs kap bd abb mind max",
    fr="chap",
    es="núm pág cap",
    pt="pág cap",
    it="n pag cap",
    nl="blz",
    sv="kl",
    da="kl",
    no="kl",
    pl="ok godz str",
    cs="č str",
    ru="д кв стр ст",
)
#: The languages that write "third" as "3.".
DOTTED_ORDINALS = frozenset("bs cs da de et eu fi fo hr hu is lb lv nn no pl sk sl sr tr".split())  # noqa: SIM905
#: German nouns have capitals, so only the words around it show that "3." is an ordinal.
BEFORE_ORDINALS = WordLists(de="am im vom zum zur beim ins der die das dem den des jeden seinem ihrem")
AFTER_ORDINALS = WordLists(
    de="januar jänner februar märz april mai juni juli august september oktober november dezember "
    "jahrhundert jahrhunderts geburtstag klasse stock platz mal weltkrieg"
)
#: With a capital, these begin a sentence, since they are no names.
OPENERS = WordLists(
    en="i you he she it we they the a an this that these those there my your his her our their and but or so "
    "then now if when what where who why how yes yeah no not okay well oh in on at for after is are did",
    de="ich du er sie es wir ihr man der die das den dem ein eine mein meine dies diese und aber oder also "
    "dann danach da dort hier jetzt so wenn als was wo wer wie warum ja nein doch in im am auf mit ist",
    fr="je j tu il elle on nous vous ils elles le la les l un une ce c ça et mais alors puis donc oui non",
    es="yo él ella el la los las un una es eso esto y pero entonces en qué sí no",
    it="io lui lei noi il lo la gli le un una è questo e ma poi allora che sì no non",
    pt="eu ele ela nós o a os as um uma é isso e mas então em que sim não",
    nl="ik je hij ze we het een dat dit er en maar dus dan wat ja nee",
    ru="я ты он она мы вы они это и а но потом что как да нет",
)
