"""What passes between a course and the world outside it: dumps and submissions in, grades and reports out."""
