"""From a workbook's cells to named columns: references, labels, numbers in text, missing cells and terms."""
