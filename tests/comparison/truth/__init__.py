"""The true answer to each question, by mpmath and brute force. Nothing here computes with the product.

A sample space (`outcomes`, `line`, `normals`) knows the classes' likelihoods. Given the gain of each action in each
class, it splits itself into `Part`s on which the best actions do not change. The other modules answer from those.
"""
