"""What a run gives to look at: the HTML report, its summary on the console, and previews of clips."""
