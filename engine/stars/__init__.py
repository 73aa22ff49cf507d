"""Twin Stars: a blob goes when it holds two stars."""
