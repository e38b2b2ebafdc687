"""The workbench on this machine: a server on loopback."""
