"""A folder for each package. Here are the tests of the manual, and what several folders or the tools share."""
