"""The one presenter: the text, Jupyter, JSON and tabular views of an answer, and the display of a problem.

It lies below `decisions`, so that a result can show itself. It reads an answer as `Findings` and a problem as a
`ShownProblem`.

    text           `report`: an answer as a document, for the command and for Jupyter
    records        an answer as a JSON object
    cells          an answer as the cells of a row, for CSV and tables
    notes          the remarks under a report or a table
    abbreviations  the names that a report gives to long formulas
    findings       `Findings`, what an answer holds, and `Entry`, one of its values
    regions        `DecisionRegion` and `BoundaryEquation`
    extents        the kinds of set that a region can be; each words itself for every view
    problems       a problem as tables, and as the call that makes it
    observations   an observation as text and as mathematics
"""
