"""What operators look at: the status as tables, a page and metrics, and the doctor."""
