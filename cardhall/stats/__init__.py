"""The statistics of match results: intervals, sequential tests and ratings. A draw counts as half a win."""
