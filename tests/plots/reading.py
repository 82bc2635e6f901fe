"""Reading back what a figure shows."""

from matplotlib.text import Text


def drawn(figure, gid):
    return figure.findobj(lambda artist: artist.get_gid() == gid)


def words(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def says(figure, phrase):
    return any(phrase in text for text in words(figure))


def shaded_area(figure):
    """By the shoelace formula."""
    outlines = [path.vertices for fill in drawn(figure, "error") for path in fill.get_paths()]
    return sum(abs(points[:-1, 0] @ points[1:, 1] - points[1:, 0] @ points[:-1, 1]) / 2 for points in outlines)
