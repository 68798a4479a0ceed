"""Draw charts as SVG. chart.py composes the axes, the marks and the annotations."""
