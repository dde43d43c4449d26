"""The commands that only an instructor has: one module for each stage."""
