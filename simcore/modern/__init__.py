"""The modern rules: SR5 with the Matrix Search and Host Creation house rules."""
