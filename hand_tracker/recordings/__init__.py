"""Image folders and bags in; JSON Lines, CSV, bags and video out."""
