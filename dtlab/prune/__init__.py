"""Post-pruning. Each pruner leaves its tree alone, and returns a new one with its steps."""
