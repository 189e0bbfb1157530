"""The queue of recordings to transcribe, and what feeds it. Qt's core only: no widgets."""
