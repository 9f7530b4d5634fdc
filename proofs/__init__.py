"""The bundled proof files, one file or folder for each paper or result."""
