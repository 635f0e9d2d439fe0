"""Fits a kinematic hand to the depth, for `method: unified`."""
