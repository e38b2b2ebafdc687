"""What a decker should buy next."""
