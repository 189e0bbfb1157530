"""Record: live captions from the microphone, ending as a library entry."""
