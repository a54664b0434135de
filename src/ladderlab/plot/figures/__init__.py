"""Tables in, pictures out. The files here hold figures, and the registry that lists them."""
