"""Scores the tracker against labels: generated, recorded, or from the public benchmarks."""
