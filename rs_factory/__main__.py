"""Runs the command as `python -m rs_factory`."""

from rs_factory.cli.app import main

if __name__ == "__main__":
    main()
