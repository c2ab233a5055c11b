"""World files, rules files, and a teacher's CSV files."""
