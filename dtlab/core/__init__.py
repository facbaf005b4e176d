"""The library. Everything else in dtlab shows, explains or marks what is computed here.

Read dtlab/readable.py first, and then these in order. docs/source.md is a guide.

criteria     entropy, Gini and gain, on counts
tables       a table as numbers, and the rows at a node
splits       the questions that a node can ask
recipe       what makes one algorithm differ from another
rules        a way down a tree, in words
tree         nodes, and how a tree predicts. near_misses warns of mistyped categories
grow         the one grower: stop, choose, divide. frontier keeps the nodes that wait
algorithms   ID3, C4.5, CART and the regression tree, as recipes
by_hand      trees whose splits a person chooses
measures     the criteria as a student calls them. labels_or_counts reads what was passed
evaluate     errors on rows that a tree has not seen
from_dict    a tree that is written out as dictionaries
prune/       one file for each pruner
j48          C4.5 as Weka runs it

search/ scores splits and sends rows down a tree quickly. It holds every array trick, and can
be read last.
"""
