"""An expedition to build a host: its plans, its parties, their searches and perils, and the refactoring."""
