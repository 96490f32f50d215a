"""What the numbers mean: output becomes metrics, and samples become verdicts."""
