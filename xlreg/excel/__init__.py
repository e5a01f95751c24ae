"""xlreg inside Excel: the add-in's build and installation, and the Python that its ribbon and formulas call."""
