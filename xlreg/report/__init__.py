"""Reports as plain data. A tool fills blocks, `layout` places them on pages, and writers draw the pages."""
