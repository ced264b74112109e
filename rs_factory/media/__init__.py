"""Reading pictures, clips and sounds that come from outside, and refusing the ones that cannot be used."""
