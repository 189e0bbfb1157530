"""What works on the text: finding, checking, naming speakers and listening along."""
