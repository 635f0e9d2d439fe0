"""Stage 2: from hand regions to joint proposals."""
