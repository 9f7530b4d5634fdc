"""What the search does under a process: it simplifies histories, and carries facts from one time to another."""
