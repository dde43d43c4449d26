"""A course folder, as every later stage sees it: its config, lessons, gradebook and students."""
