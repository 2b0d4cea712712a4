"""What a student is told. It is made from their scores, their own answers and the public face of a pack."""
