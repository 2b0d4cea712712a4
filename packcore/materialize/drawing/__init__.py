"""Draws legal databases, around what a task's SQL asks about."""
