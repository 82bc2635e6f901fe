"""Writing an expression as a textbook would. Each form equals the given one wherever that has a value.

tidy         `tidy`, which chooses the shortest of the forms below; all that other packages need
orientation  the choice among forms of the same length: (1 - b)/(1 - a) for (b - 1)/(a - 1)
extremes     forms of minima and maxima
powers       forms of powers, roots and logarithms
"""
