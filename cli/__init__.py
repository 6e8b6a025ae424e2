"""Arguments and printing. No mathematics."""
