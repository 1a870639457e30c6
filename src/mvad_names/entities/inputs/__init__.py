"""From files to events, and from events to segment features and still frames."""
