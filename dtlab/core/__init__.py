"""The library. Everything else in dtlab shows, explains or marks what is computed here.

Read dtlab/readable.py first, and then these in order. docs/source.md is a guide.

criteria     entropy, Gini and gain, on counts
tables       a table as numbers, and the rows at a node
splits       the questions that a node can ask, and how rows go down their branches
recipe       what makes one algorithm differ from another
rules        a way down a tree, in words
tree         nodes and trees. router takes rows down a whole tree, to predict
grow         the one grower: stop, choose, divide. budget has max_leaves and validation
algorithms   ID3, C4.5, CART and the regression tree, as recipes
by_hand      trees whose splits a person chooses
measures     the criteria as a student calls them. labels_or_counts reads what was passed
evaluate     errors on rows that a tree has not seen
from_dict    a tree that is written out as dictionaries
prune/       one file for each pruner
j48          C4.5 as Weka runs it

search/ scores splits quickly, in arrays, and can be read last.
"""
