"""Starts and stops runs and steps: the executor, child processes, the cluster, the daemon and the UI's server."""
