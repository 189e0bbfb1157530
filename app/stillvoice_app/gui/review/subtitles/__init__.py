"""The Subtitles view and the picture: the cues as they will be exported, and the tools that correct them."""
