"""The public plots: they compute what to draw, and render/charts/ draws it."""
