"""The books: credits, plays, scores and saved games, in SQLite."""
