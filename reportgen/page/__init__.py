"""View models, static SVG and Jinja: everything between the findings and the finished HTML."""
