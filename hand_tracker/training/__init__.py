"""Builds the shipped models. No stage imports this package."""
