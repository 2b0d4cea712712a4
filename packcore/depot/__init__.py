"""Passports, and the store that keeps them with their objects."""
