"""Expressions as text and as LaTeX, set as a textbook would set them. No particular function is known here.

forms        `to_text`, `to_latex`, `to_portable` and `quoted`: what other packages call
text, latex  the printers, on the shared `base`
notation     nodes that exist only to be shown: names, arithmetic left undone, the signs for sums and integrals
order        the order of terms and of factors
written      how a node tells the printers the way it is written
names        symbols in LaTeX
"""
