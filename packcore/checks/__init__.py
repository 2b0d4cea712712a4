"""Turns runs into verdicts: normalization, the checks, screen and confirm."""
