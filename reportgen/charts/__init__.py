"""Altair charts, one module a figure. Each is drawn twice from one spec: to static SVG, and live in the page."""
