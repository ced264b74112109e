"""Plans a video in its format: which words and pictures are on screen when, and where."""
