"""`method: unified`: a network reads the aligned patch."""
