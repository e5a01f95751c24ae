"""What a report stores of how it was made, and how it is made again."""
