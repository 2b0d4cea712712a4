"""Grades on their way out: into a platform's own sheet, a workbook, or a file for each student."""
