"""One class a screen: plain data in, a whole picture out."""
