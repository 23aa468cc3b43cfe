"""One module for each kind of document that holds spoken words."""
