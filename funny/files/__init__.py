"""Reading a user's files and folders."""
