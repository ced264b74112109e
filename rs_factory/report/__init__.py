"""Alerts, and the daily report."""
