"""From an address to the form, the answers and the charts that the page shows."""
