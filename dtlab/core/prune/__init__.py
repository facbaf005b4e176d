"""Post-pruning. Each pruner leaves its tree alone, and returns a new one with its steps.

pep, rep, ccp and ebp are the pruners, from the shortest, and result is what they return.
rule_list prunes a tree's rules instead. holdout keeps score on validation rows.
"""
