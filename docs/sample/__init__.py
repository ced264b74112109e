"""Makes the sample factory's photos, logo and music: `python -m docs.sample`."""
