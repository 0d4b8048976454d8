"""Customer support for Example Outfitters, an online shop for camping gear."""
