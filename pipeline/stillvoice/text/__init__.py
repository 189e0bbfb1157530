"""Languages, scripts and times as people write them."""
