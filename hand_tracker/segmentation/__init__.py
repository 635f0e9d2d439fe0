"""Stage 1: from a depth frame to hand regions."""
