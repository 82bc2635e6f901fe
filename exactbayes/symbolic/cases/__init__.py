"""Assumptions about the symbols, and answers that split into cases on them.

A *case* is a part of the symbols' range on which every comparison in a computation has one outcome. To *open a case* is
to assume one of the signs that a formula may have, and to leave the others for later runs. `in_cases`, which runs a
computation in all of its cases, is in `analysis.splitting`, since it isolates roots to drop the impossible ones.

merging      `merge_cases`, the shortest true statement of an answer's cases; `without_redundancy`
identities   `is_zero`, a proof that a formula is zero; `resolve_piecewise`
assumptions  `Assumptions`, and `assuming`, which puts them in force
branching    `explore_cases`, which opens the cases
boundaries   how the relation that bounds a case is written
sampling     `sample_points`, rational points that meet the assumptions
elimination  `implied_relations`, which may show that a case is impossible
"""
