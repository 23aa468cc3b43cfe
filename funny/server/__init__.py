"""The server's work: jobs, their queue, and what it does while idle."""
