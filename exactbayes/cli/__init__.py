"""The command line: its options, its output and its exit statuses.

Modules that need SymPy are imported only when a command runs, so that `--help` is quick.

    main          running a command line, and ending the process
    commands      the commands and their options
    answering     a question, or `table`
    checking      `check`
    deriving      `derive`
    plotting      `plot`
    verdicts      writing the verdicts of `check`
    rows          writing rows as JSON lines, CSV or a table
    stating       from the options to a request
    destination   standard output or a file, and the format
    workers       mapping over a sweep on all cores
    progress      the bar of a long sweep
    options       the options that commands share
    stopping      ending a sweep early without losing rows
    status        exit statuses, and messages on standard error
"""
