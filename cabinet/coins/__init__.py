"""Coin acceptors: protocols, the worker that runs them, and simulators."""
