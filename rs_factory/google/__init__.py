"""Signing in to Google, and the Drive client."""
