"""Results and reports that carry all that it takes to run them again."""
