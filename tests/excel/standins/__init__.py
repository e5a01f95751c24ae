"""Stand-ins for Windows and Excel. pyopenvba supplies the VBA runtime and the workbook; these fill its gaps."""
