"""Generated hands and scenes, with their true joints."""
