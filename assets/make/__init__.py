"""Scripts that make every asset. Run `make assets`."""
