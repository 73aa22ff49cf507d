"""The only code that touches the panel, screen, speaker and watchdog."""
