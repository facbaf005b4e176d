"""Post-pruning. Each pruner leaves its tree alone, and returns a new one with its steps.

pep, rep, ccp and ebp are the pruners, from the shortest. result is what they return, and
holdout keeps score on validation rows.
"""
