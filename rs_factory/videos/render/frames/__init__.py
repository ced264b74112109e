"""Draws the frames of a video, in the colour planes that the encoder takes."""
