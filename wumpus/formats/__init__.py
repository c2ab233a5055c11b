"""World files and rules files."""
