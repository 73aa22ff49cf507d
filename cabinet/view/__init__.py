"""Drawing and sound cues, from engine state and events."""
