"""One module for each section of the page. Each has a partial of the same name under templates/sections."""
