"""Plumbing that knows nothing of hands: arrays, compilation, files, threads, time and geometry."""
