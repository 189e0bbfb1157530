"""One short scene, as each subtitle format holds it."""

SRT = """1
00:00:01,000 --> 00:00:02,500
[phone rings]

2
00:00:03,000 --> 00:00:05,250 X1:40 X2:600 Y1:20 Y2:50
{\\an8}<i>Who is it
at this {late} hour?</i>

3
00:00:05,000 --> 00:00:08,000
- It's <font color="#ff8000">Šimon</font>.
- At 10:30 --> why?

4
01:00:09,000 --> 01:00:09,200
1984

"""

VTT = """WEBVTT - A scene
Language: en

STYLE
::cue(.loud) { color: red }

NOTE Checked
by two people

opening
00:01.000 --> 00:02.500
[phone rings]

00:03.000 --> 00:05.250 line:0 align:start
<v.loud Ann Lee><i>Who <00:00:03.500>is it
at <00:00:04.250>this hour?</i>

NOTE the answer

00:05.000 --> 00:08.000
<v Ben>R&amp;D &lt;3 <ruby>田中<rt>たなか</rt></ruby></v>
"""

ASS = """[Script Info]
Title: A scene
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, Bold, Alignment
Style: Default,Arial,20,&H00FFFFFF,0,2
Style: Sign,Georgia,30,&H0000FFFF,-1,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ann Lee,0,0,0,,{\\i1}Well, who\\Nis it?{\\i0}{ask Ben}
Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,An older line
Dialogue: 1,0:00:02.00,0:00:04.00,Sign,,10,20,30,Banner;5,{\\p1}m 0 0 l 9 0 9 9{\\p0}
Dialogue: 0,0:00:05.00,0:00:08.00,Default,Ben,0,0,0,,{\\k50}Lon{\\k25}don {\\k100}{\\kf75}calling
"""

SBV = """0:00:01.000,0:00:02.500
>> ANN: Who is it
at this hour?

0:00:05.000,0:00:08.000
>> BEN: It's me,[br]Ben.
"""

SAMPLES = {"srt": SRT, "vtt": VTT, "ass": ASS, "sbv": SBV}


def srt_of(*texts):
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in enumerate(texts)
    )


def vtt_of(*texts):
    return "WEBVTT\n\n" + "".join(
        f"00:00:{n:02}.000 --> 00:00:{n:02}.900\n{text}\n\n" for n, text in enumerate(texts)
    )
