"""Numbers, tables and charts as text, HTML, Markdown, LaTeX and SVG. No regression is here."""
