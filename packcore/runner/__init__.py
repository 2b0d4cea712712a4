"""What students meet: the practice site and the handout. Both show only `PublicPack`, and the site also `Feedback`."""
