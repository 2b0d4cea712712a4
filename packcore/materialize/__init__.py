"""Turns a task and its reference into data, checks and expected outcomes."""
