"""The 2057 (SR2 with Virtual Realities 2.0) and SR3 rules."""
