"""The checks of a select answer: its result on each database, beside the reference's."""
