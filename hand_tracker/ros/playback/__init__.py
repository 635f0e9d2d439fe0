"""Plays frames to the nodes: the bag player, and the rig that the demo and the tests use."""
