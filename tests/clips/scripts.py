"""What each clip says, and in which voice."""

from dataclasses import dataclass

LJ, JOHN, CORI = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"


@dataclass(frozen=True)
class Script:
    voice: str
    sentences: list[str]
    #: Seconds between sentences, repeated as needed.
    pauses: tuple[float, ...] = (0.4,)
    #: Silence before the first sentence and after the last.
    margin: float = 0.3
    language: str = "en"
    #: One word a sentence that appears nowhere else in the clip.
    keywords: tuple[str, ...] = ()
    shipped: bool = False


NUMBERS = [
    *["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"],
    *["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"],
]


def numbered(voice: str, lines: str, pauses: tuple[float, ...], margin: float) -> Script:
    """Numbers the lines. A star marks each line's keyword."""
    rows = [line.strip() for line in lines.strip().splitlines()]
    sentences = [f"Number {NUMBERS[index]}, {row.replace('*', '')}." for index, row in enumerate(rows)]
    keywords = tuple(row.split("*")[1].split()[0] for row in rows)
    return Script(voice, sentences, pauses, margin, keywords=keywords)


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


NUMBERED = """
    the *elephant walked slowly down to the river to drink
    my sister left her *umbrella on the train this morning
    a tall *mountain stands behind the little village
    we planted *tomatoes along the wall of the garden
    the *library closes early on the last day of the month
    he practices the *piano for an hour after school
    a red *helicopter landed in the middle of the field
    she bought a box of *chocolate for her best friend
    the new *hospital will open at the end of the year
    an old *bicycle was leaning against the green door
    the *captain told everyone to stay inside the ship
    they found a *diamond at the bottom of the lake
    our *computer stopped working during the storm
    the *kitchen smells of fresh bread and hot coffee
    a yellow *butterfly came in through the open window
    the *magazine printed a long story about the fire
    his *grandmother still remembers the names of her teachers
    the *telephone rang twice in the middle of the night
    every *airport in the country was closed by the snow
    the children looked at the moon through a *telescope
"""
NONSTOP = """
    the *doctor opened the door and asked us to come in
    a small *island appeared on the other side of the water
    the *visitors stayed until very late in the evening
    my brother keeps his *camera in a black leather bag
    the *president answered questions for half an hour
    we had a *sandwich and a glass of milk for lunch
    the *museum has a room full of ancient paintings
    a hungry *tiger was hiding in the long grass
    the *engineer explained how the bridge was built
    she put a *banana and an apple on the table
    the *university is looking for more students this year
    he lost his *passport on the way to the station
    the *factory makes shoes for people all over the world
    a bright *rainbow appeared above the old church
    the *soldier helped the children to cross the street
    they watched *television until the sun came up
    a friendly *dolphin followed our boat for many miles
    the *restaurant on the corner is always full of people
    he wrote the date on the *calendar with a blue pen
"""
TALK = """
    So, last weekend I finally decided to clean out the garage.
    You know how it is, right?
    You put it off for years, and then one morning you just can't find your shoes.
    Anyway, I called my friend David, because he has a truck, and he owes me a favor.
    He showed up around noon, which is pretty early for him.
    We started with the boxes at the back, and honestly, I had no idea what was in them.
    There were old letters, some broken toys, and a map of London from when I was a student.
    Can you believe that?
    Well, of course we stopped working and sat down to read everything.
    Then Sarah came over with a pizza, and that was more or less the end of it.
    I mean, we did move a few things around.
    But by the time it got dark, the place looked worse than before.
    My neighbor walked past and asked if we were moving to Canada.
    I told him no, we were just getting organized.
    He laughed so hard that he dropped his keys.
    So now the plan is to try again on Saturday, if it doesn't rain.
    Do you want to come and help?
    I promise there will be plenty of coffee.
"""
GERMAN = """
    Guten Morgen, meine Damen und Herren.
    Heute ist das Wetter in Berlin sehr schön.
    Wir fahren mit dem Zug in die Stadt und besuchen unsere Freunde.
    Die Kinder spielen am Nachmittag im Garten.
    Ich möchte am Abend ein gutes Buch lesen.
    Vielen Dank für Ihre Aufmerksamkeit.
"""

SCRIPTS = {
    "sample": Script(
        LJ,
        [
            "This is a short recording to get you started.",
            "Everything you hear is turned into text on your own computer.",
            "Nothing is sent to the internet.",
        ],
        shipped=True,
    ),
    "check_a": Script(LJ, ["The children are playing in the garden."], shipped=True),
    "check_b": Script(JOHN, ["Please bring a glass of water to the table."], shipped=True),
    "numbered": numbered(LJ, NUMBERED, (0.5, 0.7, 0.4), 0.3),
    "nonstop": numbered(LJ, NONSTOP, (0.0,), 0.0),
    "talk": Script(JOHN, lines(TALK), (0.3, 0.6, 0.4)),
    "names": Script(
        CORI,
        [
            "Yesterday Marika Vellacourt showed the Zentrova project to Doctor Okonedo.",
            "They will meet again in Quillbrook next week.",
        ],
        keywords=("Marika", "Vellacourt", "Zentrova", "Okonedo", "Quillbrook"),
    ),
    "timed": Script(
        LJ,
        [
            "Good morning, everyone.",
            "The meeting starts today.",
            "Please take a seat.",
            "Thank you for coming.",
        ],
        (0.5, 2.0, 1.2),
        margin=1.0,
    ),
    "german": Script("espeak:de", lines(GERMAN), language="de"),
    "mandarin": Script(
        "espeak:cmn-latn-pinyin",
        ["大家好。", "我们是中国人。", "这个问题非常重要。", "我们明天开会。", "谢谢大家。"],
        language="zh",
    ),
    "japanese": Script(
        "openjtalk",
        ["今日はとても良い天気です。", "私は電車で東京の学校へ行きます。", "どうもありがとうございました。"],
        language="ja",
    ),
    "danish": Script(
        "espeak:da",
        [
            "Jeg kommer fra København.",
            "Det er et meget godt spørgsmål.",
            "Vi skal også være sammen i morgen.",
            "Jeg vil gerne lære noget nyt.",
        ],
        language="da",
    ),
}

#: eSpeak reads Mandarin better from numbered pinyin than from characters.
SPOKEN_AS = {
    "大家好。": "da4 jia1 hao3.",
    "我们是中国人。": "wo3 men5 shi4 zhong1 guo2 ren2.",
    "我们明天开会。": "wo3 men5 ming2 tian1 kai1 hui4.",
    "这个问题非常重要。": "zhe4 ge5 wen4 ti2 fei1 chang2 zhong4 yao4.",
    "谢谢大家。": "xie4 xie5 da4 jia1.",
}
