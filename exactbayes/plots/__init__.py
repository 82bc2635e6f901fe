"""Figures, by matplotlib. Floats draw the curves, but each number that is printed on a figure is proved.

It offers `figures.plot`, whose module can be imported without matplotlib, and `sweeps.Sweep` for worker processes.

    figures                     the entry point, and its checks
    drawing                     which figure draws a problem, by its sample space
    densities, posteriors, ratios, plane, roc, sweeps
                                the figures
    frames, sweep_lines         the axes of one feature; the lines of a sweep
    line_panels, table_panels, panels
                                one feature's heights, regions and boundaries as floats
    grid_decisions, grids       the same for two features
    choosing, captions, plotted the rule that is drawn, and the words for it
    windows, central_ranges, curves
                                which part of the line to show, and the heights of densities there
    axis_scale, log_axis, canvas, floats
                                axes for numbers beyond floats; the page and its palette; conversion to floats
"""
