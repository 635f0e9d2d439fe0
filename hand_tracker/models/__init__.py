"""The shipped models and their file format."""
