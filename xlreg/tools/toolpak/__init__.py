"""The ToolPak's 19 tools: a module for each tool or family, and for what they share."""
