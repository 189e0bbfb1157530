from dataclasses import replace

from stillvoice import Notice, Transcript
from stillvoice.library import Library
from stillvoice.library.filing import file_transcript, filed_by
from stillvoice.library.translations import counterpart, with_speakers_of
from tests.support.transcripts_to_edit import spoken, transcript_of


def test_a_redo_replaces_only_its_own_recordings_uncorrected_transcript(tmp_path):
    talk, old, new = tmp_path / "talk.wav", transcript_of("old"), transcript_of("new")
    with Library() as library:
        plain, corrected = library.add(old, talk, "plain"), library.add(old, talk, "corrected")
        other = library.add(old, tmp_path / "other.wav")
        library.save_edits(corrected, old.segments, [spoken("mine")], 1)
        for redo_of in (plain, corrected, other, 99):
            file_transcript(library, new, talk, f"for {redo_of}", redo_of)
        assert {entry.title: library.load(entry.id).text for entry in library.entries()} == {
            "plain": "new", "corrected": "mine", "corrected (redone)": "new", "other": "old", "for 3": "new",
            "for 99": "new",
        }  # fmt: skip


def partial(text):
    return replace(transcript_of(text), notices=(Notice("partial", "Stopped."),))


def texts(library):
    return [(library.load(entry.id).text, entry.partial) for entry in library.entries()]


def test_an_attempt_that_is_repeated_files_once(tmp_path):
    with Library() as library:
        entry_id = library.add(transcript_of("old"), talk := tmp_path / "talk.wav")
        assert filed_by(library, "job") is None
        for text in (transcript_of("new"), transcript_of("again"), partial("late")):
            file_transcript(library, text, talk, redo_of=entry_id, job="job")
        assert texts(library) == [("new", False)] and filed_by(library, "job") == entry_id
        library.swap_back(entry_id)
        assert texts(library) == [("old", False)]


def test_a_partial_text_replaces_only_itself_and_gives_way_to_the_whole(tmp_path):
    with Library() as library:
        old = library.add(transcript_of("old"), talk := tmp_path / "talk.wav")
        for text in ("one", "one two"):
            file_transcript(library, partial(text), talk, redo_of=old, job="job")
        assert texts(library) == [("one two", True), ("old", False)]
        file_transcript(library, transcript_of("one two three"), talk, redo_of=old, job="job")
        assert texts(library) == [("one two three", False)]


def test_a_translation_and_its_original_never_replace_each_other(tmp_path):
    german, english = transcript_of("Hallo", language="de"), transcript_of("Hello", translated_from="de")
    with Library() as library:
        first = library.add(english, talk := tmp_path / "talk.wav")
        second = file_transcript(library, german, talk, redo_of=first)
        assert file_transcript(library, english, talk, redo_of=first) == first
        assert (library.load(first), library.load(second)) == (english, german)
        assert library.entry(second).title == "talk (German)"
        misheard = transcript_of("Hello")
        assert file_transcript(library, misheard, talk, redo_of=second, translating=True) not in (
            first,
            second,
        )


def test_a_translation_is_linked_to_its_original_and_takes_its_folder_and_speakers(tmp_path):
    german = Transcript((spoken("Guten Tag", 0, speaker="Ann"), spoken("Ja bitte", 1, speaker="Bo")))
    english = Transcript(
        (spoken("Good day then", 0), spoken("Yes", 1.4), spoken("Hm", 9)), translated_from="de"
    )
    with Library() as library:
        original = library.add(german, talk := tmp_path / "talk.wav")
        library.note(original, folder="Trip", call=True)
        translation = library.entry(file_transcript(library, english, talk, redo_of=original))
        assert (translation.translation_of, translation.folder, translation.call) == (original, "Trip", True)
        assert [segment.speaker for segment in library.segments(translation.id)] == ["Ann", "Bo", None]
        assert counterpart(library.entries(), translation).id == original
        assert counterpart(library.entries(), library.entry(original)) == translation
        library.delete(original)
        again = file_transcript(library, german, talk, redo_of=translation.id)
        assert library.entry(translation.id).translation_of == again


def test_sides_that_talk_at_once_keep_their_words_in_a_translation():
    def call(host, guest):
        turns = spoken("a long turn here", 0, speaker=host), spoken("yes", 0.5, speaker=guest)
        return (*turns, spoken("my own turn", 5, speaker=guest))

    translation = Transcript(call("Speaker 1", "Speaker 2"))
    assert with_speakers_of(call("Ann", "Bo"), translation).segments == call("Ann", "Bo")
