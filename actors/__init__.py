"""The processes. Each is a file, or a folder with a `main.py`. `process_table.py` lists them."""
