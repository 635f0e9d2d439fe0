"""Depth features, flat trees and mean shift: inference only."""
