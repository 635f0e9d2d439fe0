"""What a skeleton means: signs, pinch and grab, and the events of their starting and ending."""
