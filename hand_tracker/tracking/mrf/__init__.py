"""Poudel's Markov random field over joint candidates."""
