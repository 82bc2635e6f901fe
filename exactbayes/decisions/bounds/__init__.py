"""Bounds on the Bayes error, and distances between classes. Each module imports only from those below it.

answer             the question `bounds`, and its result
chernoff           the best exponent s of Chernoff's bound
nearest_neighbor   the limiting error of the nearest-neighbour rule
pairwise           bounds for many classes and for mixtures, from pairs; and Bhattacharyya's lower bound
coefficient        the Chernoff coefficient ∫ f^s g^(1-s), as a product over independent features
feature_overlaps   one factor of that product
exchangeability    whether two classes can be swapped, which makes 1/2 the best exponent
trees              the heaviest spanning tree
"""
