"""Stage 3: from joint proposals to hands."""
