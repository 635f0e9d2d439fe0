"""Image folders and bags in; JSON Lines, bags and video out."""
