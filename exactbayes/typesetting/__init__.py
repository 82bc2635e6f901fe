"""Paragraphs, equations and tables, and their rendering as text, LaTeX, Markdown or PDF.

blocks                          what a `Document` is made of; `Math` is mathematics as both text and LaTeX
notation, equations, naming     making those blocks: notation and sentences, a `Value`, names for long parts
text, markdown, latex, pdf      the renderers, each with a `render(document)`
latex_tables, alignment, breaking, unfolding, boxes     fitting LaTeX to the width of a page
escaping                        users' text in LaTeX
output_file                     writing a file without losing the old one
"""
