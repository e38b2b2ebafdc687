"""All of simcore in a web page. `protocol.py` has everything that the page can ask for."""
