"""The files of a folder, as the page shows and changes them."""
